"""Result, and the means by which a function becomes an ask that returns one."""

from exactreg.result.arguments import (
    AnyArg,
    MatrixArg,
    NumberArg,
    VectorArg,
    as_matrix,
    as_number,
    as_vector,
    holding,
    introduced,
)
from exactreg.result.ask import Ask, ask
from exactreg.result.result import Result
from exactreg.result.scope import Scope
from exactreg.result.table import ASKS
from exactreg.result.work import Steps, Work, answer, or_missing, record, title, undefined

__all__ = [
    "ASKS", "AnyArg", "Ask", "MatrixArg", "NumberArg", "Result", "Scope", "Steps", "VectorArg",
    "Work", "answer", "as_matrix", "as_number", "as_vector", "ask", "holding",
    "introduced", "or_missing", "record", "title", "undefined",
]  # fmt: skip
