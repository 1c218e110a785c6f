"""A large, regular text file, streamed in batches so that its text is never in memory whole.

Its first rows go through the plain reader, which settles the encoding, the separator and the
header. Whatever is irregular further down sends the whole file to the plain reader.
"""

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from exactreg import limits
from exactreg.data import arrow, files
from exactreg.data.cells import Marks, read_column
from exactreg.data.columns import Column
from exactreg.data.header import SUMMARY, find_body, header_position, key
from exactreg.errors import InputError

_HEAD = 200_000  # bytes
_BATCH = 1 << 20


class Irregular(Exception):
    """The file needs the plain reader."""


class LargeFile:
    def __init__(self, path: Path, wanted: Collection[str], every: bool) -> None:
        """Read the `wanted` columns, or `every` one. Another takes another pass."""
        self._path, self._stamp = path, _stamp(path)
        try:
            self._read_head(wanted)
            keys = set(map(key, wanted))
            used = [j for j, name in enumerate(self.names) if name and (every or key(name) in keys)]
            self._decimals = self._read_decimals(used, first_pass=True)
        except (InputError, pa.ArrowInvalid, UnicodeError):
            raise Irregular from None

    def _read_head(self, wanted: Collection[str]) -> None:
        head = files.read_bytes(self._path, _HEAD).rpartition(b"\n")[0]
        if b"\0" in head:
            raise Irregular
        text, encoding = files.decode(head)
        rows, separator = files.split(text, wanted)
        position = header_position(rows, wanted)
        self.names, body, _ = find_body(rows, separator, wanted)
        if separator == " " or len(body) < 2:
            raise Irregular
        self._header, self._first = rows[position], body[0]
        self._marks = Marks.judged(body, separator)
        self._parsing = csv.ParseOptions(delimiter=separator, newlines_in_values=True)
        self._reading = csv.ReadOptions(
            use_threads=False,
            block_size=_BATCH,
            skip_rows=position + 1 + bool(files.DECLARED_SEPARATOR.match(text)),
            column_names=list(map(str, range(len(self.names)))),
            encoding="utf8" if encoding in ("ascii", "utf_8") else encoding,
        )

    def _batches(self) -> Iterator[list[Any]]:
        kinds = dict.fromkeys(self._reading.column_names, pa.string())
        converting = csv.ConvertOptions(column_types=kinds)
        with (
            pa.input_stream(str(self._path), compression=None) as file,
            csv.open_csv(file, self._reading, self._parsing, converting) as reader,
        ):
            yield from (batch.columns for batch in reader if len(batch))

    def _read_decimals(self, used: list[int], first_pass: bool = False) -> dict[int, Column | None]:
        """Each of these columns, or None for one that is not all plain decimals."""
        mark = "." if self._marks.point else ","
        parts: dict[int, list[Column]] = {j: [] for j in used}
        n, last = 0, []
        for columns in self._batches():
            if first_pass:
                self._require_regular(columns, is_first=not n)
            n, last = n + len(columns[0]), _row(columns, -1)
            limits.ROWS.check(n)
            for j in list(parts):
                if part := arrow.read_decimals(columns[j], mark):
                    parts[j].append(part)
                    if 3 * len(parts[j][0].values) < 2 * n:  # many small parts would waste memory
                        parts[j] = [arrow.joined(parts[j])]
                else:
                    del parts[j]
        filled = [cell for cell in last if cell]
        if not filled or SUMMARY.fullmatch(filled[0]) or (len(filled) == 1 < len(last)):
            raise Irregular  # a footer, perhaps
        self.n = n
        return {j: arrow.joined(parts.pop(j)) if j in parts else None for j in used}

    def _require_regular(self, columns: list[Any], is_first: bool) -> None:
        """Every row is one that the plain reader would take as data, in the same way."""
        if is_first and _row(columns, 0) != [cell.strip() for cell in self._first]:
            raise Irregular
        suspects = pc.match_substring_regex(columns[0], r"(^\s*#|\D$|^$)")
        if not pc.any(suspects).as_py():
            return
        rows = [column.filter(suspects) for column in columns]
        blank, header = (pc.match_substring_regex(rows[0], "") for _ in range(2))
        for cells, name in zip(rows, self._header, strict=False):
            blank = pc.and_(blank, pc.match_substring_regex(cells, r"^[-=:+|_\s]*$"))
            header = pc.and_(header, pc.starts_with(pc.ascii_ltrim(cells, " "), name))
        comment = pc.match_substring_regex(rows[0], r"^\s*#(\s|$)")
        if pc.any(pc.or_(pc.or_(blank, header), comment)).as_py():
            raise Irregular

    def read(self, j: int) -> Column:
        if (column := self._decimals.get(j)) is None and _stamp(self._path) != self._stamp:
            raise InputError("the file has changed since the model was made", "Make it again.")
        if j not in self._decimals:
            column = self._read_decimals([j])[j]
        if column is not None:
            return column
        cells = [cell for columns in self._batches() for cell in arrow.texts(columns[j])]
        unquoted = {cell: files.unquoted(cell) for cell in set(cells) if cell.startswith(" ")}
        return read_column([unquoted.get(c, c) for c in cells] if unquoted else cells, self._marks)


def _row(columns: list[Any], i: int) -> list[str]:
    return [column[i].as_py().strip() for column in columns]


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
