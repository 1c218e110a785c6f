"""Intervals of Fractions, in which the checker holds roots and approximations."""

from fractions import Fraction
from math import isqrt
from typing import Any

_BITS = 256  # of a root's enclosure


class Interval:
    __slots__ = ("high", "low")

    def __init__(self, low: Fraction, high: Fraction) -> None:
        self.low, self.high = low, high

    @staticmethod
    def of(number: Any) -> "Interval":
        return number if isinstance(number, Interval) else Interval(number, number)

    def __add__(self, other: Any) -> "Interval":
        other = Interval.of(other)
        return Interval(self.low + other.low, self.high + other.high)

    __radd__ = __add__

    def __mul__(self, other: Any) -> "Interval":
        other = Interval.of(other)
        corners = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(corners), max(corners))

    __rmul__ = __mul__

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __sub__(self, other: Any) -> "Interval":
        return self + -Interval.of(other)

    def __rsub__(self, other: Any) -> "Interval":
        return Interval.of(other) + -self

    def __rtruediv__(self, other: Any) -> "Interval":
        if not self:
            raise ZeroDivisionError
        return Interval(1 / Fraction(self.high), 1 / Fraction(self.low)) * Interval.of(other)

    def __pow__(self, exponent: int) -> "Interval":
        ends = [self.low**exponent, self.high**exponent]
        return Interval(Fraction(0) if exponent % 2 == 0 and not self else min(ends), max(ends))

    def __bool__(self) -> bool:
        """Whether it is certainly not 0."""
        return self.low > 0 or self.high < 0


def square_root(number: Any) -> Any:
    """A Fraction whose square is the number, or an interval whose ends' squares enclose it."""
    around = Interval.of(number)
    if around.high < 0:
        raise ArithmeticError("the root of a negative number")
    low, high = _root_bounds(max(around.low, Fraction(0)))[0], _root_bounds(around.high)[1]
    return low if low == high else Interval(low, high)


def _root_bounds(number: Fraction) -> tuple[Fraction, Fraction]:
    square = number.numerator * number.denominator << 2 * _BITS
    root, unit = isqrt(square), number.denominator << _BITS
    return Fraction(root, unit), Fraction(root + (root * root != square), unit)
