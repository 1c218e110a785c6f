"""Strategies and checks that several test modules use."""

import json
from fractions import Fraction

import sympy
from hypothesis import strategies as st

import exactreg as xr

sides = st.integers(1, 4)
small = st.integers(-4, 4)
fractions = st.builds(Fraction, st.integers(-9, 9), st.integers(1, 4))


@st.composite
def matrices(draw, height=sides, width=sides):
    """Lists of rows, of every shape and every rank."""
    m, n = draw(height), draw(width)
    rank = draw(st.sampled_from([min(m, n), *range(min(m, n), -1, -1)]))
    entry = draw(st.sampled_from([small, small, fractions]))
    left = [[draw(small) for _ in range(rank)] for _ in range(m)]
    right = [[draw(entry) for _ in range(n)] for _ in range(rank)]
    return [[sum(a[i] * right[i][j] for i in range(rank)) for j in range(n)] for a in left]


def vectors(size):
    return st.lists(st.integers(-9, 9), min_size=size, max_size=size)


def sym(value):
    return sympy.Matrix(value.to_sympy() if hasattr(value, "to_sympy") else value)


def shown(ask, *arguments, **keywords):
    """The value of an ask, or None if it is undefined, once its whole derivation has printed."""
    try:
        outcome = ask(*arguments, **keywords)
    except xr.Undefined as undefined:
        outcome = undefined
    derivation = outcome.explain()
    text = derivation.to_text("full", width=72)
    assert "$" not in text
    assert "{}" not in text
    assert json.loads(derivation.to_json())["format"] == 1
    return None if isinstance(outcome, xr.Undefined) else outcome.value
