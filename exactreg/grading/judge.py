"""The one judge."""

from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from exactreg import exact, render
from exactreg.errors import InputError, Undefined
from exactreg.exact import AffineSet, Matrix, Missing, Record
from exactreg.grading.verdicts import Judgement
from exactreg.notation import Identity
from exactreg.notation.statements import same
from exactreg.result import Result, Scope

_BEST_FIRST = ("exact", "rounded", "truncated", "too_coarse", "wrong")


def check(result: Result | Undefined, answer: Any, *, digits: int | None = None) -> Judgement:
    """Judge an answer."""
    if isinstance(result, Undefined):
        return Judgement("exact" if answer in ("undefined", None) else "wrong", result.reason)
    try:
        verdict = _verdict(result.exact_value(), answer, result.scope, digits)
    except (InputError, Undefined) as error:
        return Judgement("unreadable", str(error))
    return Judgement(verdict, f"The answer is {render.display(result.exact_value(), 'line')}.")


def _verdict(right: Any, answer: Any, scope: Scope, digits: int | None) -> str:
    if isinstance(right, Missing) or answer in ("undefined", None):
        return "exact" if isinstance(right, Missing) and answer in ("undefined", None) else "wrong"
    if isinstance(right, str):
        return "exact" if answer == right else "wrong"
    if isinstance(right, Record) and isinstance(answer, dict):
        right, answer = tuple(right.fields[name] for name in answer), list(answer.values())
    if isinstance(answer, list) and isinstance(right, Matrix | tuple):
        if isinstance(right, Matrix):
            right = right.rows if isinstance(answer[0], list) else right.entries
        if len(right) != len(answer):
            return "wrong"
        each = (_verdict(r, a, scope, digits) for r, a in zip(right, answer, strict=True))
        return max(each, key=_BEST_FIRST.index)
    value = scope.value_of(answer)
    if isinstance(right, AffineSet) and isinstance(value, Matrix):
        value = AffineSet(value.as_vector())
    if isinstance(right, Matrix) and not isinstance(value, Matrix | Identity) and right.size > 1:
        return "wrong"
    if same(value, right):
        return "exact"
    try:
        figure = Decimal(str(answer))
    except InvalidOperation:
        return "wrong"
    if not exact.is_real(right):
        return "wrong"
    _, shown, exponent = figure.as_tuple()
    unit = Fraction(10) ** int(exponent)
    is_fine = len(shown) >= (digits or 3) or (not digits and figure and int(exponent) <= -2)
    if exact.compare(exact.absolute(right - value), unit / 2) <= 0:
        return "rounded" if is_fine else "too_coarse"
    beyond = (right - value) * exact.sign(right)
    if exact.compare(beyond, exact.ZERO) > 0 > exact.compare(beyond, unit):
        return "truncated" if is_fine else "too_coarse"
    return "wrong"
