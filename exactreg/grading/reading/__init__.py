"""Answers as people type them, read by the one grammar after a layer for their habits."""

from exactreg.grading.reading.answers import read
from exactreg.grading.reading.forms import Expected, Reading, normal, same_shape
from exactreg.grading.reading.words import is_blank

__all__ = ["Expected", "Reading", "is_blank", "normal", "read", "same_shape"]
