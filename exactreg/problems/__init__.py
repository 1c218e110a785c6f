"""Problem files. Importing this floor completes the one table of asks, `ASKS`."""

from exactreg import linalg, models, probability, proofs  # noqa: F401
from exactreg.problems.documents import document, handout, outline, solution_sheet, solved
from exactreg.problems.examples import example, examples
from exactreg.problems.files import load, loads
from exactreg.problems.problem import Problem, Question
from exactreg.result import ASKS

__all__ = [
    "ASKS", "Problem", "Question", "document", "example", "examples", "handout", "load", "loads",
    "outline", "solution_sheet", "solved",
]  # fmt: skip
