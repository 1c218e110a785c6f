"""From files to text, and from text to rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from exactreg.data.header import key
from exactreg.errors import InputError, at, nearest
from exactreg.limits import Limit

FILE_SIZE = Limit(1_000_000_000, "bytes in a data file")
_SAMPLE = 100  # rows from which the separator is judged
DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?[;,\t]*(?:\r\n?|\n)', re.IGNORECASE)
_SEPARATORS = "\t;,| "
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Grid(NamedTuple):
    rows: list[list[str]]
    separator: str  # empty for a workbook


def read_text(path: str | Path) -> str:
    """The text of a file in any usual encoding, with its lines ending in a line feed."""
    with at(str(path)):
        return re.sub(r"\r\n?", "\n", decode(read_bytes(Path(path)))[0])


def read_cells(path: str | Path) -> list[list[str]]:
    """The cells of a delimited text file or of a workbook's first filled sheet, as text."""
    with at(str(path)):
        return read_grid(read_bytes(Path(path))).rows


def read_tables(path: str | Path) -> dict[str, list[list[str]]]:
    """The cells of each sheet of a workbook, by name. A text file has one, with no name."""
    with at(str(path)):
        if (content := read_bytes(Path(path))).startswith(_WORKBOOKS):
            from exactreg.data.workbook import sheets

            return dict(sheets(content))
        return {"": read_grid(content).rows}


def read_grid(content: bytes, wanted: Collection[str] = ()) -> Grid:
    """The `wanted` names of columns help to find the sheet or the separator."""
    if content.startswith(_WORKBOOKS):
        from exactreg.data.workbook import read_sheet

        return Grid(read_sheet(content, wanted), "")
    return split(decode(content)[0], wanted)


def read_bytes(path: Path, most: int = -1) -> bytes:
    with _readable(path), path.open("rb") as file:
        FILE_SIZE.check(path.stat().st_size, "Keep only the columns that you need.")
        return file.read(most if most >= 0 or path.is_file() else FILE_SIZE.most)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        remedy = f"Check its name and folder: it was sought in {path.absolute().parent}."
        others = [other.name for other in islice(path.parent.glob("*.*"), 1000)]
        raise InputError("there is no such file", nearest(path.name, others, remedy)) from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        cause = f"it cannot be read ({getattr(error, 'strerror', None) or error})"
        raise InputError(cause, "Name a file, and close any program that has it open.") from None


def decode(content: bytes) -> tuple[str, str]:
    """The text and the name of its encoding."""
    from charset_normalizer import from_bytes

    # Left to rank every code page, it garbles the few accents in a file of numbers.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=10, preemptive_behaviour=False)
    match = min(matches, key=lambda m: ("\0" in str(m), m.encoding != "utf_8"), default=None)
    if match is None or "\0" in str(match):
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252", "Save it in UTF-8.")
    return str(match).lstrip("\ufeff").rstrip("\x1a"), match.encoding


def split(text: str, wanted: Collection[str] = ()) -> Grid:
    if declared := DECLARED_SEPARATOR.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        head = "".join(islice(io.StringIO(text[:200_000], newline=""), _SAMPLE))
        found = [sign for sign in _SEPARATORS if sign in head] or [","]
        names = set(map(key, wanted))
        separator = max(found, key=lambda s: _fitness(head, s, names)) if found[1:] else found[0]
        if separator == " " and not wanted and _fitness(head, " ", names)[1] < 1:
            separator = ","  # one column of free text
    rows = _rows(text, separator)
    if '"' in text and separator != " ":
        _require_closed_quotes(text, separator, rows)
    return Grid(rows, separator)


def _require_closed_quotes(text: str, separator: str, rows: list[list[str]]) -> None:
    """A quote that is left open swallows the rows below, as far as the next quote."""
    lines, start = io.StringIO(text, newline="").readlines(), 0
    for row in rows:
        cells = "\0".join(row)
        breaks = cells.count("\n") + cells.count("\r") - cells.count("\r\n")
        if breaks:
            record = lines[start : start + breaks + 1]
            try:
                list(csv.reader(record, delimiter=separator, skipinitialspace=True, strict=True))
            except csv.Error:
                cause = f"a quote opens in line {start + 1}, {record[0][:40].strip()!r}, "
                raise InputError(cause + "and is never closed", "Close it or remove it.") from None
        start += breaks + 1


def _rows(text: str, separator: str) -> list[list[str]]:
    if '"' not in text and " " not in text:  # then this is all that csv does, and quicker
        plain = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
        return [line.split(separator) if line else [] for line in plain] if text else []
    lines: Iterator[str] = io.StringIO(text, newline="")
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        cause = f"line {reader.line_num} cannot be read: {error}"
        raise InputError(cause, "Look for a quote that is never closed.") from None


def unquoted(cell: str) -> str:
    """A cell whose quotes come after a space."""
    return _rows(cell, "\0")[0][0] if cell.lstrip(" ").startswith('"') else cell


def _fitness(head: str, separator: str, wanted: set[str]) -> tuple[int, float]:
    """How many of the wanted names one row holds, then the share of rows of the usual width."""
    try:
        rows = [row for row in _rows(head, separator) if any(row)]
    except InputError:
        return -1, 0
    named = max((len(wanted & set(map(key, row))) for row in rows), default=0) if wanted else 0
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2:  # most rows are titles, or this is no separator
        count = sum(len(row) == len(rows[-1]) > 1 for row in rows)
    share = count / max(len(rows), 1)
    return named, share / 2 if separator == " " and share < 1 else share
