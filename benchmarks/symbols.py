"""The variance of a GLS slope under AR(1) errors, against SymPy's Matrix with simplify."""

import sympy
from harness import Row, agree, timed
from sympy.core.cache import clear_cache

import exactreg as xr

N = 10
X = [[1, i] for i in range(1, N + 1)]


def ours():
    V = "; ".join(" ".join(f"rho^{abs(i - j)}" for j in range(N)) for i in range(N))
    model = xr.LinearModel(X=X, covariance=f"sigma^2*[{V}]", symbols="rho")
    return model.ask("Var(gls().estimator(b2))").value


def theirs():
    clear_cache()
    rho, sigma = sympy.symbols("rho sigma")
    V, design = sympy.Matrix(N, N, lambda i, j: rho ** abs(i - j)), sympy.Matrix(X)
    return sympy.simplify(sigma**2 * (design.T * V.inv() * design).inv()[1, 1])


def rows():
    (our_time, our_value), (their_time, their_value) = timed(ours), timed(theirs)
    agree(sympy.cancel(our_value - their_value), 0)
    yield Row(f"GLS variance under AR(1) errors, n = {N}, k = 2", "SymPy", our_time, their_time, 10)
