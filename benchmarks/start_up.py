"""The leverage example as a whole process, against a SymPy script that prints only the number."""

import sys

from harness import EXACTREG, ROOT, Row, agree, process

SYMPY_SCRIPT = """
from sympy import Matrix
X = Matrix([[1, 0], [1, 1], [1, 2], [1, 3], [1, 20]])
print((X * (X.T * X).inv() * X.T)[4, 4])
"""


def rows():
    ours = process([*EXACTREG, "solve", ROOT / "worked_examples" / "leverage.toml"], repeats=15)
    theirs = process([sys.executable, "-c", SYMPY_SCRIPT], repeats=15)
    agree(ours.output.partition("Answer: h₅₅ = ")[2].split()[0], theirs.output.strip())
    work = "Leverage example with derivation, whole process"
    yield Row(work, "SymPy script", ours.seconds, theirs.seconds, 2, ours.megabytes, 100)
