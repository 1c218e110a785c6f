"""Files of answers: a class's table, and one student's TOML or text file."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from exactreg.data import read_tables, read_text
from exactreg.data.header import SUMMARY, key
from exactreg.errors import InputError, at, nearest
from exactreg.limits import Limit
from exactreg.problems import Question

ANSWER_FILE = Limit(50_000_000, "bytes in a file of answers")
_TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods")
_STUDENT = ("student", "studentname", "studentid", "students", "name", "fullname")
_PREFIX = r"(?:(?:question|answer|problem|exercise|response|part|q)[ ._#-]*)?"
_HEADER_ROWS = 30
_AFTER_AN_ID = (r" *\t", r" +[-–—] ", r" *[,;|]", r"[-–—]", r" ")


class Script(NamedTuple):
    """One student's answers by question id. `fault` says why none of them can be trusted."""

    student: str
    answers: Mapping[str, Any]
    fault: str = ""


class Sheet(NamedTuple):
    scripts: list[Script]
    notes: list[str]
    is_class: bool = False


def read_sheet(
    path: Path, questions: Sequence[Question], student_column: str | None = None
) -> Sheet:
    if path.is_file():
        with at(str(path)):
            ANSWER_FILE.check(path.stat().st_size, "Split the class into several files.")
    labels = _Labels(questions)
    if path.suffix.lower() in _TABLES or student_column:
        return _class(path, labels, student_column)
    text = re.sub(r"(?m)^```\w*$", "", read_text(path).replace("\xa0", " "))
    if not text.strip():
        raise InputError(f"{path} is empty", "Put the answers in it.")
    if path.suffix.lower() != ".toml" and _looks_like_a_table(text, labels):
        return _class(path, labels, None)
    with at(str(path)):
        pairs = _toml_pairs(text) if path.suffix.lower() == ".toml" else _text_pairs(text, labels)
        return _student(list(pairs), labels, path.stem)


class _Labels:
    """The ways in which a column or a line can name a question: a, Q1, `2. Find the slope`."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.ids = [question.id for question in questions]
        self.by_text = {key(question.text): question.id for question in questions if question.text}

    def exactly(self, label: str) -> str | None:
        label = label.strip()
        bare = re.sub(rf"^\(?{_PREFIX}\(?|[.):]+$", "", label, flags=re.IGNORECASE)
        if label in self.ids:
            return label
        for wanted in (label, bare, re.sub(r"[(). ]", "", bare)):
            same = [name for name in self.ids if wanted.casefold() in _forms(name)]
            if len(same) == 1:
                return same[0]
        return None

    def of_column(self, label: str) -> str | None:
        start = re.match(
            r"(.{1,30}?)(?:[.):]| [-–]| \()\s*(?:\s|\d+ ?(?:pt|point|mark))", label.strip() + " "
        )
        return (
            self.exactly(label)
            or self.by_text.get(key(label))
            or (start and self.exactly(start[1]))
            or None
        )


def _forms(name: str) -> set[str]:
    return {name.casefold(), re.sub(rf"^{_PREFIX}(?=\d)", "", name.casefold())}


# A class


def _student_column(header: list[str], wanted: str | None) -> int | None:
    keys = [key(cell).rstrip(":*") for cell in header]
    names = [key(wanted)] if wanted else _STUDENT
    return next((keys.index(name) for name in names if name in keys), None)


def _looks_like_a_table(text: str, labels: _Labels) -> bool:
    lines = (re.split(r'"?[,;\t|]"?', line.strip('"')) for line in text.split("\n")[:_HEADER_ROWS])
    return any(
        _student_column(cells, None) is not None and any(map(labels.of_column, cells))
        for cells in lines
    )


def _class(path: Path, labels: _Labels, wanted: str | None) -> Sheet:
    """Every sheet of a workbook that has answers is marked, as when each section has its own."""
    tables = read_tables(path) or {"": []}
    answered = [
        name
        for name, rows in tables.items()
        if any(all(_fitness(row, labels, wanted)) for row in rows[:_HEADER_ROWS])
    ] or list(tables)[:1]
    scripts: list[Script] = []
    notes = [
        f"Passed over, as it has no columns of students and answers: the sheet {name}."
        for name in tables
        if name not in answered
    ]
    with at(str(path)):
        for name in answered:
            with at(f"sheet {name}") if len(tables) > 1 else nullcontext():
                sheet = _table(tables[name], labels, wanted)
            scripts += sheet.scripts
            notes += [f"Sheet {name}: " * (len(tables) > 1) + note for note in sheet.notes]
        if not scripts:
            raise InputError("there are no students", "Put each on a row below the column names.")
    return Sheet(scripts, notes + list(_repeats(scripts)), is_class=True)


def _fitness(row: list[str], labels: _Labels, wanted: str | None) -> tuple[bool, int]:
    """As a header: whether it has a column of students, and how many questions it names."""
    return _student_column(row, wanted) is not None, len({*map(labels.of_column, row)} - {None})


def _table(rows: list[list[str]], labels: _Labels, wanted: str | None) -> Sheet:
    if not any(cell.strip() for row in rows for cell in row):
        raise InputError("it is empty", "Give it a student column, and a column for each question.")
    place = max(
        range(min(len(rows), _HEADER_ROWS)), key=lambda i: _fitness(rows[i], labels, wanted)
    )
    header = [cell.strip() for cell in rows[place]]
    if (student := _student_column(header, wanted)) is None:
        others = [cell for cell in header if cell and not labels.of_column(cell)]
        remedy = f"Name one with --student-column{': ' * bool(others)}{', '.join(others[:10])}."
        raise InputError(
            f"there is no column called {wanted or 'student'}",
            nearest(wanted, others, remedy) if wanted else remedy,
        )
    columns = _question_columns(header, student, labels)
    passed = [
        cell for j, cell in enumerate(header) if cell and j not in (student, *columns.values())
    ]
    notes = [f"Passed over, as no question has such an id: {', '.join(passed)}."] * bool(passed)
    scripts = []
    for number, row in enumerate(rows[place + 1 :], place + 2):
        name = "".join(row[student : student + 1]).strip()
        if SUMMARY.fullmatch(name) or key(name) == "pointspossible":
            notes.append(f"Passed over, as it is no student: row {number}, {name}.")
        elif (j := _student_column(row, wanted)) is not None and (
            _fitness(row, labels, wanted)[1] == len(columns)
        ):  # the header of a further section, whose columns may come in another order
            header, student = [cell.strip() for cell in row], j
            columns = _question_columns(header, student, labels)
        elif not _is_rule(row):
            scripts.append(script := _script(row, number, header, student, columns))
            notes += [f"{script.student} (row {number}): {script.fault}."] * bool(script.fault)
            notes += [f"Row {number} names no student."] * (script.student == f"row {number}")
            if any(_holds_a_row(cell, len(header)) for cell in row if "\n" in cell):
                notes.append(f"Row {number} seems to hold other students' rows: check its quotes.")
    return Sheet(scripts, notes)


def _holds_a_row(cell: str, width: int) -> bool:
    """Two stray quotes make one valid cell of all that lies between them."""
    return bool(
        re.search(rf"\n[^\W\d][^\n,;\t=]*(?:[,;\t][^\n,;\t]*){{{max(width - 2, 1)}}}", cell)
    )


def _is_rule(row: list[str]) -> bool:
    """Empty, or a line that only frames the table."""
    return bool(re.fullmatch(r"[-=:+|_\s]*|```\w*", "".join(row)))


def _question_columns(header: list[str], student: int, labels: _Labels) -> dict[str, int]:
    found = [(j, labels.of_column(cell)) for j, cell in enumerate(header) if j != student]
    columns = {}
    for name in labels.ids:
        places = [j for j, its in found if its == name]
        places = [j for j in places if header[j] == name] or places
        if places[1:]:
            both = " and ".join(repr(header[j]) for j in places[:2])
            raise InputError(f"the columns {both} both answer question {name}", "Keep one of them.")
        if places:
            columns[name] = places[0]
    if lacking := [name for name in labels.ids if name not in columns]:
        others = ", ".join(header[j] for j, its in found if its is None and header[j])
        raise InputError(
            f"no column answers question{'s' * bool(lacking[1:])} {', '.join(lacking)}"
            + f", and no question matches {others}" * bool(others),
            "Head each column with its question's id, or name the questions to mark with --only.",
        )
    return columns


def _script(
    row: list[str], number: int, header: list[str], student: int, columns: dict[str, int]
) -> Script:
    width = len(header)
    cells = _rejoined(row) if len(row) > width else row
    is_too_long = any(cell.strip() for cell in cells[width:])
    cells = cells + [""] * (width - len(cells))
    fault = "the row has more cells than there are columns, so its answers cannot be told apart"
    answers = {name: cells[j] for name, j in columns.items()}
    return Script(" ".join(cells[student].split()) or f"row {number}", answers, fault * is_too_long)


def _rejoined(row: list[str]) -> list[str]:
    """A vector that was typed into a CSV file without quotes is split at its commas."""
    cells: list[str] = []
    for cell in row:
        if cells and sum(map(cells[-1].count, "([{")) > sum(map(cells[-1].count, ")]}")):
            cells[-1] += f", {cell}"
        else:
            cells.append(cell)
    return (
        cells if all(sum(map(c.count, "([{")) == sum(map(c.count, ")]}")) for c in cells) else row
    )


def _repeats(scripts: list[Script]) -> Iterator[str]:
    spellings: dict[str, list[str]] = {}
    for script in scripts:
        spellings.setdefault(script.student.casefold(), []).append(script.student)
    for names in spellings.values():
        if len(set(names)) > 1:
            listed = " and ".join(dict.fromkeys(names))
            yield f"{listed} differ only in letter case: each of the {len(names)} rows is marked."
        elif names[1:]:
            yield f"{names[0]} is repeated: there are {len(names)} rows, and each is marked."


# One student


def _toml_pairs(text: str) -> Iterator[tuple[str, Any]]:
    try:
        table = tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(
            f"it is not valid TOML: {str(error)[:200]}",
            'Write a = "687/697", with quotes, or use a .txt file, which needs none.',
        ) from None
    for name, value in table.items():
        is_group = isinstance(value, dict) and (
            key(name) in ("answers", "answer") or all(map(str.isdigit, value))
        )
        if is_group:
            yield from ((k if name[0] in "aA" else f"{name}.{k}", x) for k, x in value.items())
        else:
            yield name, value


def _text_pairs(text: str, labels: _Labels) -> Iterator[tuple[str, Any]]:
    """`a: answer`, going on over the lines below; or with no ids, one answer on each line."""
    pairs: list[tuple[str, str]] = []
    loose: list[str] = []
    lines = list(filter(str.strip, re.sub(r"(?m)^#(?!#? ?\[).*", "", text).split("\n")))
    for line in _with_colons(lines, labels):
        if start := _labelled(line, labels):
            pairs.append((start[1], line[start.end() :]))
        elif pairs and key(pairs[-1][0]) not in _STUDENT:
            pairs[-1] = pairs[-1][0], f"{pairs[-1][1]}\n{line}"
        else:
            loose.append(line)
    yield from ((label, answer.strip()) for label, answer in pairs)
    is_in_order = len(loose) == len(labels.ids) and not any(labels.exactly(k) for k, _ in pairs)
    yield from zip(labels.ids if is_in_order else [""] * len(loose), loose, strict=True)


def _labelled(line: str, labels: _Labels) -> re.Match[str] | None:
    start = re.match(r"(\S.{0,30}?)(?:\s*[:=]|[.)](?=\s|$))[:=]?", line)
    return start if start and _is_label(start[1], labels) else None


def _with_colons(lines: list[str], labels: _Labels) -> list[str]:
    """`1 - 1/3` and `1,1/3` start with an id, if the file as a whole shows that they do."""
    starts = [_labelled(line, labels) for line in lines]
    rest = [line for line, start in zip(lines, starts, strict=True) if not start]
    count = sum(bool(start and labels.exactly(start[1])) for start in starts)
    # Among ids with colons, any separator but a dash could be within a row of a matrix.
    separators = [_AFTER_AN_ID[1]] if count else ["|".join(_AFTER_AN_ID), *_AFTER_AN_ID[:3]]
    for i, separator in enumerate(separators):
        pattern = re.compile(rf"((?i:{_PREFIX})\w{{1,30}}(?:\.[a-z\d])??)(?:{separator})(.*)")
        found = [m for m in map(pattern.fullmatch, rest) if m and _is_label(m[1], labels)]
        ids = [name for match in found if (name := labels.exactly(match[1]))]
        could_be_bare = not count and len(rest) == len(labels.ids)  # one answer on each line
        needed = len(rest) if could_be_bare or (i == 0 and separators[1:]) else 1
        is_bare = could_be_bare and len(ids) < needed
        if not ids or len(set(ids)) < len(ids) or len(found) < needed or is_bare:
            continue
        if could_be_bare and len(rest) == 1 and re.match(r"\d+[^\t]*$", rest[0]):
            raise InputError(
                f"{rest[0][:40]} could be the whole answer, or the id and then {found[0][2][:40]}",
                f"Start the line with {ids[0]}: and then the answer.",
            )
        changed = {match[0]: f"{match[1]}: {match[2]}" for match in found}
        return [changed.get(line, line) for line in lines]
    return lines


def _is_label(start: str, labels: _Labels) -> bool:
    """What looks like an id is one even if no question has it, so that it can be reported."""
    is_like_an_id = re.fullmatch(rf"(?i){_PREFIX}\(?\d+[a-z]?", start)
    is_a_letter = re.fullmatch(r"\(?[a-z]", start) and all(
        len(i) == 1 and i.isalpha() for i in labels.ids
    )
    return bool(labels.exactly(start) or key(start) in _STUDENT or is_like_an_id or is_a_letter)


def _student(pairs: list[tuple[str, Any]], labels: _Labels, stem: str) -> Sheet:
    student, answers, notes = stem, {}, []
    for label, answer in pairs:
        if name := labels.exactly(label):
            if name in answers:
                raise InputError(f"question {name} is answered twice", "Keep one of the answers.")
            answers[name] = answer
        elif key(label) in _STUDENT:
            student = " ".join(str(answer).strip("\"' ").split()) or stem
        elif label:
            notes.append(f"Passed over, as no question has such an id: {label}.")
        else:
            notes.append(f"Passed over, as it names no question: {answer[:60]}")
    if not answers:
        raise InputError(
            "no answer in it names a question",
            f'Start each with its id, as in {labels.ids[0]} = "687/697". '
            f"The ids are {', '.join(labels.ids[:20])}.",
        )
    return Sheet([Script(student, answers)], notes)
