"""Random statements, judged by arithmetic that shares nothing with the prover."""

import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactreg as xr

PROBLEM = xr.Problem(
    symbols=("n", "k", "q"),
    assume=("C*X = 0", "S' = S"),
    givens={
        "X": "any_matrix(n, k, rank = k)",
        "A": "any_matrix(k, q, rank = q)",
        "L": "any_matrix(n, n, rank = n)",
        "C": "any_matrix(n, n)",
        "S": "any_matrix(n, n)",
        "v": "any_matrix(n, 1)",
        "M": "X*inverse(X'*X)*X'",
        "N": "I(n) - M",
        "Z": "X*A",
        "H": "Z*inverse(Z'*Z)*Z'",
        "W": "L'*L",
        "P": "X*inverse(X'*W*X)*X'*W",
        "K": "inverse(W)",
        "O": "v*v'",
    },
)


def reduced(A):
    """The reduced rows, and the rank."""
    A, rank = A.astype(object) + Fraction(0), 0
    for j in range(A.shape[1]):
        if pivots := [i for i in range(rank, len(A)) if A[i, j]]:
            A[[rank, pivots[0]]] = A[[pivots[0], rank]]
            pivot = A[rank] / A[rank, j]
            A = A - np.outer(A[:, j], pivot)
            A[rank], rank = pivot, rank + 1
    return A, rank


def eye(n):
    return np.eye(n, dtype=int).astype(object) + Fraction(0)


def inverse(A):
    return reduced(np.hstack([A, eye(len(A))]))[0][:, len(A) :]


def determinant(A):
    minors = (np.delete(A[1:], j, axis=1) for j in range(len(A)))
    return sum((-1) ** j * A[0, j] * determinant(m) for j, m in enumerate(minors)) if len(A) else 1


def is_semidefinite(A):
    subsets = (s for size in range(len(A)) for s in combinations(range(len(A)), size + 1))
    return (A == A.T).all() and all(determinant(A[np.ix_(s, s)]) >= 0 for s in subsets)


def world(atoms):
    """The value of every name, if the matrices meet the givens."""
    X, A, L, C, S, v = (atoms[name] for name in "XALCSv")
    if any(reduced(full)[1] < full.shape[1] for full in (X, A, L)):
        return None
    assert not (C @ X).any() and (S == S.T).all()
    Z, W = X @ A, L.T @ L
    M, H = (D @ inverse(D.T @ D) @ D.T for D in (X, Z))
    P = X @ inverse(X.T @ W @ X) @ X.T @ W
    unit = eye(len(X))
    names = dict(M=M, N=unit - M, H=H, W=W, P=P, K=inverse(W), O=v @ v.T, C=C, S=S, L=L)  # noqa: C408
    return names | {"I(n)": unit, "v": v}


def drawn(n, k, q, draw):
    def matrix(height, width):
        return np.array(
            [[Fraction(draw.randint(-3, 3)) for _ in range(width)] for _ in range(height)]
        )

    while True:
        X, B = matrix(n, k), matrix(n, n)
        if reduced(X)[1] == k:
            C = matrix(n, n) @ (eye(n) - X @ inverse(X.T @ X) @ X.T)
            atoms = {"X": X, "A": matrix(k, q), "L": matrix(n, n), "C": C, "S": B + B.T}
            if names := world(atoms | {"v": matrix(n, 1)}):
                return names


WORLDS = [
    drawn(*sizes, random.Random(seed))
    for seed, sizes in enumerate([(4, 2, 1), (4, 3, 2), (3, 3, 1), (3, 2, 2), (2, 2, 2), (1, 1, 1)])
]
OPERATIONS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({}*{})": lambda a, b: a @ b,
    "({}'*{})": lambda a, b: a.T @ b,
    "({0}*{1}*{0}')": lambda a, b: a @ b @ a.T,
}
MEASURES = {
    "{}": lambda a, v: a,
    "trace({})": lambda a, v: np.array([[np.trace(a)]]),
    "rank({})": lambda a, v: np.array([[reduced(a)[1]]]),
    "v'*{}*v": lambda a, v: v.T @ a @ v,
}


def trees(names):
    return st.recursive(
        st.sampled_from(names),
        lambda parts: st.tuples(st.sampled_from(list(OPERATIONS)), parts, parts),
        max_leaves=3,
    )


def text(tree):
    return tree if isinstance(tree, str) else tree[0].format(*map(text, tree[1:]))


def value(tree, names):
    if isinstance(tree, str):
        return names[tree]
    return OPERATIONS[tree[0]](*(value(part, names) for part in tree[1:]))


def judged(left, operator, right, measure):
    """The status, after it has been held against the oracle."""

    def holds(names):
        a, b = (MEASURES[measure](value(side, names), names["v"]) for side in (left, right))
        return (a == b).all() if operator == "=" else is_semidefinite(a - b)

    statement = f"{measure.format(text(left))} {operator} {measure.format(text(right))}"
    result = PROBLEM.scope.answer(f"prove({statement})")
    result.explain()
    if result.value.status == "proved":
        assert all(map(holds, WORLDS)), statement
    elif result.value.status == "false":
        found = result.value.counterexample.fields
        n, k = int(found["n"]), int(found["k"])
        unused = {"A": eye(k), "L": eye(n), "v": eye(n)[:, :1]}
        matrices = {x: m.to_numpy(object) for x, m in found.items() if isinstance(m, xr.Matrix)}
        assert not holds(world(unused | matrices)), statement
    return result.value.status


@st.composite
def statements(draw):
    """Few names at a time, so that many of the statements are true."""
    side = trees(
        draw(st.sampled_from([["M", "N"], ["M", "H", "I(n)"], ["P", "M", "C"], [*"WKP"], [*"SOL"]]))
    )
    return (
        draw(side),
        draw(st.sampled_from(["=", ">="])),
        draw(side),
        draw(st.sampled_from(list(MEASURES))),
    )


@settings(max_examples=40)
@given(statements())
def test_nothing_false_is_proved_and_every_counterexample_is_one(statement):
    judged(*statement)


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ((("({}*{})", "P", "M"), "=", "M", "{}"), "proved"),
        ((("({}*{})", "M", "P"), "=", "M", "{}"), "false"),
        (("M", ">=", "H", "v'*{}*v"), "proved"),
        (("P", ">=", "M", "{}"), "false"),
    ],
)
def test_the_oracle_sees_both_outcomes(statement, status):
    assert judged(*statement) == status
