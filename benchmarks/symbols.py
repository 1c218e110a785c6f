"""The covariance of the GLS estimator under AR(1) errors, against SymPy's Matrix with simplify."""

import sympy
from harness import Row, agree, timed
from sympy.core.cache import clear_cache

import exactreg as xr

N = 10
X = [[1, i] for i in range(1, N + 1)]
V = "[" + "; ".join(" ".join(f"rho^{abs(i - j)}" for j in range(N)) for i in range(N)) + "]"


def by_formula():
    return xr.ask("sigma^2*inverse(X'*inverse(V)*X)", symbols="rho", X=X, V=V).value


def by_model():
    """It also checks that V is a covariance, and goes through the estimator as a form in Y."""
    model = xr.LinearModel(X=X, covariance=f"sigma^2*{V}", symbols="rho")
    return model.ask("Cov(gls().coefficients())").value


def by_sympy():
    clear_cache()
    rho, sigma = sympy.symbols("rho sigma")
    correlation, design = sympy.Matrix(N, N, lambda i, j: rho ** abs(i - j)), sympy.Matrix(X)
    return sympy.simplify(sigma**2 * (design.T * correlation.inv() * design).inv())


def rows():
    their_time, theirs = timed(by_sympy, repeats=15)
    for route, work in (("by its formula", by_formula), ("from a model", by_model)):
        our_time, ours = timed(work, repeats=15)
        agree(sympy.simplify(ours.to_sympy() - theirs), sympy.zeros(2))
        yield Row(
            f"GLS covariance under AR(1), n = {N}, {route}", "SymPy", our_time, their_time, 10
        )
