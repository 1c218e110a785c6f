"""Moments and distributions of many dice, against icepool."""

import random
from fractions import Fraction

import icepool
from harness import Row, agree, timed

import exactreg as xr


def dice(count):
    return [xr.choice(1, 2, 3, 4, 5, 6) for _ in range(count)]


def form(size):
    rng = random.Random(size)
    return [[rng.randint(-3, 3) for _ in range(size)] for _ in range(size)]


def our_variance(A):
    u = xr.Matrix(dice(len(A)))
    return xr.Var(u.T @ xr.Matrix(A) @ u).value


def their_variance(A):
    terms = [(i, j, A[i][j] + A[j][i] * (i != j)) for i in range(len(A)) for j in range(i + 1)]
    value = icepool.map(
        lambda *u: sum(a * u[i] * u[j] for i, j, a in terms), *[icepool.d6] * len(A)
    )
    return value.variance()


def our_sum(count):
    law = xr.distribution(sum(dice(count))).value
    return dict(zip(law.values, law.probabilities, strict=True))


def their_sum(count):
    total = count @ icepool.Die(range(1, 7))  # a new die, so that icepool's cache is cold
    return {value: Fraction(ways, total.denominator()) for value, ways in total.items()}


def rows():
    A = form(8)
    ours, theirs = timed(lambda: our_variance(A)), timed(lambda: their_variance(A), repeats=1)
    agree(ours[1], theirs[1])
    yield Row("Variance of a quadratic form in 8 dice", "icepool", ours[0], theirs[0], 100)
    yield Row("The same in 20 dice", "", timed(lambda: our_variance(form(20)))[0], None, None)
    ours, theirs = timed(lambda: our_sum(100), repeats=15), timed(lambda: their_sum(100))
    agree(ours[1], theirs[1])
    yield Row("Distribution of a sum of 100 dice", "icepool", ours[0], theirs[0], 10)
