"""Large rational matrices, from lists of integers to the answer, against python-flint itself."""

import random

from flint import fmpq_mat
from harness import Row, agree, timed

import exactreg as xr

SIZE = 100


def integers(height, width, seed):
    rng = random.Random(seed)
    return [[rng.randint(-99, 99) for _ in range(width)] for _ in range(height)]


def flint_pinv(rows):
    """From the rank factorization A = CF that the echelon form gives."""
    A = fmpq_mat(rows)
    form, rank = A.rref()
    F = fmpq_mat(form.tolist()[:rank])
    pivots = [next(j for j in range(A.ncols()) if F[i, j]) for i in range(rank)]
    C = fmpq_mat([[row[j] for j in pivots] for row in rows])
    return F.transpose() * (C.transpose() * A * F.transpose()).solve(C.transpose())


def rows():
    full = integers(SIZE, SIZE, 0)
    product = xr.Matrix(integers(SIZE, 80, 1)) @ xr.Matrix(integers(80, SIZE, 2))
    deficient = [list(map(int, row)) for row in product.tolist()]
    for name, matrix, peer in (
        ("rref", deficient, lambda rows: fmpq_mat(rows).rref()[0]),
        ("inverse", full, lambda rows: fmpq_mat(rows).inv()),
        ("pinv", deficient, flint_pinv),
    ):
        ours = timed(lambda name=name, matrix=matrix: getattr(xr, name)(matrix).value, repeats=15)
        theirs = timed(lambda peer=peer, matrix=matrix: peer(matrix), repeats=15)
        agree(
            [x.as_integer_ratio() for x in ours[1].entries],
            [(x.p, x.q) for x in theirs[1].entries()],
        )
        kind = "" if matrix is full else ", rank 80"
        yield Row(f"`{name}`, {SIZE} × {SIZE}{kind}", "python-flint", ours[0], theirs[0], 1 / 1.2)
