"""Finding the table among a file's rows: its header, and the rows that are data."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from exactreg.data.cells import read_number, tidy_text
from exactreg.errors import InputError

_TITLE_ROWS = 100
_RULE = re.compile(r"[-=:+|_ ]*(?:---|===)[-=:+|_ ]*|```\w*")
SUMMARY = re.compile(r"(grand ?|sub-?)?totals?:?|sum:?|(mean|average):?", re.IGNORECASE)


class Body(NamedTuple):
    names: list[str]  # "" for a column with no name, such as R's row names
    rows: list[list[str]]
    notes: list[str]


@lru_cache(maxsize=1024)
def key(name: str) -> str:
    """What is left of a name when its letter case, spaces, dots and underscores are set aside."""
    return re.sub(r"[\s._\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


def best_row(rows: list[list[str]], wanted: Collection[str]) -> tuple[int, int]:
    """The most `wanted` names that an early row holds, and the position of that row.

    A title may hold them too, so a row as wide as the next one is preferred.
    """
    filled = [(i, row) for i, row in enumerate(rows[:_TITLE_ROWS]) if any(row)]
    best, position = (0, True), 0
    for (i, row), (_, below) in zip(filled, [*filled[1:], (0, [])], strict=False):
        keys = set(map(key, row))
        if (score := (sum(key(name) in keys for name in wanted), len(row) == len(below))) > best:
            best, position = score, i
        if best == (len(wanted), True):
            break
    return best[0], position


def header_position(rows: list[list[str]], wanted: Collection[str]) -> int:
    """The row that names the wanted columns, or else the first that is about as full as most."""
    found, position = best_row(rows, wanted)
    if found:
        return position
    filled = [sum(1 for cell in row if cell.strip()) for row in rows[:_TITLE_ROWS]]
    if not any(filled):
        raise InputError("it is empty", "Give it a row of names, and then the rows of data.")
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    position = next(i for i, count in enumerate(filled) if count >= max(usual - 1, min(usual, 2)))
    if all(read_number(cell, ",") or read_number(cell) is not None for cell in rows[position]):
        raise InputError("the columns have no names", "Add a first row that names them.")
    return position


def find_body(rows: list[list[str]], separator: str, wanted: Collection[str]) -> Body:
    position = header_position(rows, wanted)
    header = rows[position]
    body = [  # most rows end in a digit, which is quick to see
        row
        for row in rows[position + 1 :]
        if (row and row[-1][-1:].isdigit() and "#" not in row[0] and row != header)
        or _is_data(row, header)
    ]
    names = [tidy_text(name) for name in header]
    notes = []
    while body and (note := _footer(body, names)):
        notes.append(note)
        body.pop()
    if _is_split_at_decimal_commas(body, names, separator):
        body = [[separator.join(row)] for row in body]
    if _has_row_names(body, names, separator):
        names.insert(0, "")
    width = len(names)
    while width > 1 and not names[width - 1]:
        width -= 1
    if set(map(len, body)) - {width}:
        body = [_fitted(row, number, width, len(names)) for number, row in enumerate(body, 1)]
    return Body(names[:width], body, notes)


def _is_data(row: list[str], header: list[str]) -> bool:
    """Not a blank row, a rule, a comment or the header again."""
    text = "".join(row).strip()
    is_comment = text.startswith("#") and (len(row) < len(header) or text.startswith("# "))
    return bool(text) and row != header and not is_comment and not _RULE.fullmatch(text)


def _footer(body: list[list[str]], names: list[str]) -> str | None:
    """A note for the user, if the last row is a remark or a row of totals."""
    first, *rest = [cell.strip() for cell in body[-1] if cell.strip()]
    if summary := SUMMARY.fullmatch(first):
        if any(first in map(str.strip, row) for row in body[:-1]):
            return None
        if summary[2]:
            raise InputError(
                f"row {len(body)} is labelled {first}, so it may be a summary and not data",
                "Remove the row. If it is data, move it up or give it another label.",
            )
        return f"The last row, labelled {first}, is not data and was left out."
    is_remark = not rest and len(names) > 1 and re.search(r"[^\W\d]{2}.*\s|:", first)
    return f"The remark below the table, {first[:40]!r}, was left out." if is_remark else None


def _is_split_at_decimal_commas(body: list[list[str]], names: list[str], separator: str) -> bool:
    """A table of one column shows no separator, so its decimal commas are taken for one."""
    split = (",".join(row) for row in body if row[1:])
    return (len(names), separator) == (1, ",") and all(
        read_number(c, ",") is not None for c in split
    )


def _has_row_names(body: list[list[str]], names: list[str], separator: str) -> bool:
    """R's write.table gives the column of row names no cell in the header."""
    if not body or any(len(row) != len(names) + 1 for row in body):
        return False
    labels = [row[0].strip() for row in body]
    if len(set(labels)) < len(labels) or not any(row[-1].strip() for row in body):
        return False
    if not all(read_number(label) is not None for label in labels):
        return True
    if separator == "," and all(row[-1].isdigit() for row in body):
        return False  # as likely a decimal comma
    return all(label.isdigit() for label in labels)


def _fitted(row: list[str], number: int, width: int, full_width: int) -> list[str]:
    if len(row) < width or "".join(row[full_width:]).strip():
        raise InputError(
            f"row {number} has {len(row)} cell{'s' * (len(row) > 1)}, but the header has {width}",
            "Give each row a cell for every column, with NA for a missing value. "
            "Put quotes around a cell that holds the separator, such as a decimal comma.",
        )
    return row[:width]
