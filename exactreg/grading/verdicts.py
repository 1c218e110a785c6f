"""The verdicts, in the order in which they apply, and what each is worth."""

from fractions import Fraction
from typing import NamedTuple

VERDICTS = (
    "exact", "too_coarse", "rounded", "within_rounding", "truncated", "follow_through", "mistake",
    "wrong", "unreadable", "blank",
)  # fmt: skip
PASSING = ("exact", "rounded", "within_rounding")
CREDIT = {v: Fraction(v in (*PASSING, "truncated", "follow_through")) for v in VERDICTS}


class Judgement(NamedTuple):
    verdict: str
    feedback: str = ""

    @property
    def passes(self) -> bool:
        return self.verdict in PASSING
