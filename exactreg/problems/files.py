"""Reading problem files."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from exactreg import exact, limits
from exactreg.errors import InputError, at, nearest
from exactreg.models import MODEL_KEYS
from exactreg.problems.problem import Problem, Question
from exactreg.problems.toml import parsed, place_of

_TOP_KEYS = ("title", "symbols", "given", "model", "question", "assume", "rounded", "digits")
_MOST_DIGITS = 100


def load(path: str | Path) -> Problem:
    """The problem in a TOML file."""
    path = Path(path)
    with at(str(path)):
        try:
            limits.PROBLEM_FILE.check(path.stat().st_size, "Put the data in a file of their own.")
            text = path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise InputError(f"it cannot be read ({error.strerror})", "Check the path.") from None
        except UnicodeError:
            raise InputError("it is not UTF-8 text, as TOML must be", "Save it as UTF-8.") from None
    return loads(text, origin=str(path), folder=path.parent)


def loads(text: str, *, origin: str = "", folder: Path | None = None) -> Problem:
    """The problem in a TOML text."""
    with at(origin):
        table = parsed(text)
        _check_keys(table, _TOP_KEYS, text)
        givens, model = (
            _of_type(table, key, dict, f"a [{key}] table") for key in ("given", "model")
        )
        with at("model"):
            _check_keys(model or {}, MODEL_KEYS, text)
        return Problem(
            title=_of_type(table, "title", str, "a text in quotes") or "",
            questions=_questions(table.get("question"), text),
            symbols=_texts(table, "symbols"),
            givens=givens or {},
            model=model,
            assume=_texts(table, "assume"),
            rounded=_rounded(_texts(table, "rounded"), [*(givens or ()), *(model or ())]),
            digits=_digits(table),
            origin=origin,
            folder=folder,
            source=text,
        )


def _check_keys(table: Mapping[str, Any], known: Iterable[str], text: str) -> None:
    for key in table:
        if key not in known:
            remedy = nearest(key, known)
            if key in _TOP_KEYS:
                remedy = "Move it to the top of the file, above the first [table]."
            raise InputError(
                f"the key {key} is not known", remedy, source=text, span=place_of(key, text)
            )


def _of_type(table: Mapping[str, Any], key: str, kind: Any, description: str) -> Any:
    value = table.get(key)
    if value is not None and (not isinstance(value, kind) or isinstance(value, bool)):
        raise InputError(f"{key} has the wrong form", f"Write it as {description}.")
    return value


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    listed = [value] if isinstance(value, str) else value
    if not isinstance(listed, list) or not all(isinstance(item, str) for item in listed):
        raise InputError(f"{key} has the wrong form", f'Write it as {key} = ["...", "..."].')
    return tuple(listed)


def _rounded(names: tuple[str, ...], known: list[str]) -> tuple[str, ...]:
    for name in names:
        if name not in known:
            remedy = nearest(name, known, "List names from [given], or keys of [model].")
            raise InputError(f"rounded lists {name}, which is not given", remedy)
    return names


def _digits(table: Mapping[str, Any]) -> int | None:
    digits: int | None = _of_type(table, "digits", int, "a whole number")
    if digits is not None and not 1 <= digits <= _MOST_DIGITS:
        raise InputError(f"digits cannot be {digits}", f"Use a number from 1 to {_MOST_DIGITS}.")
    return digits


def _questions(tables: Any, text: str) -> tuple[Question, ...]:
    if not tables or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise InputError(
            "there are no questions",
            'Begin each with [[question]], in double brackets, and give it an ask = "...".',
        )
    questions: dict[str, Question] = {}
    for number, table in enumerate(tables, 1):
        name = str(table.get("id", number))
        with at(f"question {name}"):
            _check_keys(table, Question._fields, text)
            _of_type(table, "id", str | int | Decimal, "a text in quotes")
            if name in questions or not name.strip():
                raise InputError("this id is empty or already taken", "Give each its own id.")
            if (
                not (ask := _of_type(table, "ask", str | int | Decimal, "a text in quotes"))
                and ask != 0
            ):
                raise InputError("there is no ask", 'Add one, such as ask = "rss()".')
            points = _of_type(table, "points", int | Decimal, "a number")
            if points is not None and (points := exact.scalar(points)) < 0:
                raise InputError("points cannot be negative", "Use 0 or more.")
            wording = _of_type(table, "text", str, "a text in quotes") or ""
            questions[name] = Question(
                name, str(ask), wording, table.get("claim"), points, _digits(table)
            )
    return tuple(questions.values())
