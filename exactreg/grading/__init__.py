"""Judging claims and answers."""

from exactreg.grading.judge import check
from exactreg.grading.verdicts import Judgement

__all__ = ["Judgement", "check"]
