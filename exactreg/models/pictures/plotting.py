"""What all the pictures need: numbers that can be placed, and labels that are short."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from exactreg import exact
from exactreg.errors import Undefined
from exactreg.exact import Matrix
from exactreg.notation import Value
from exactreg.steps import Prose, equal, say

_LARGEST = 10**100  # so that the squares of places are still floats
_LABEL_DIGITS = 9


def require(condition: Any) -> None:
    if not condition:
        raise Undefined("this picture does not apply")


def real(values: Iterable[Any]) -> list[Any]:
    """The values, which must be numbers of a size that can be drawn."""
    listed = list(values)
    require(
        all(exact.is_real(x) and exact.compare(exact.absolute(x), _LARGEST) < 0 for x in listed)
    )
    return listed


def short(value: Any) -> Any:
    """The value if it is short enough for a label, and otherwise one that prints with ≈."""
    if isinstance(value, Matrix):
        return Value(value.map(short), plain=True)
    if isinstance(value, Fraction):
        size = len(exact.digits(abs(value.numerator))) + len(exact.digits(value.denominator))
        return value if size <= _LABEL_DIGITS else exact.approximate(value)
    return value


def labelled(name: Any, value: Any) -> Prose:
    return say("{}", equal(name, short(value), status="definition"))


def spaced(low: Any, high: Any, count: int) -> list[Any]:
    return [low + (high - low) * i / (count - 1) for i in range(count)]
