"""Fits and estimation at any rank, against SymPy and against their definitions."""

from fractions import Fraction as F

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from support import matrices, shown, sym, vectors

import exactreg as xr

designs = matrices(st.integers(1, 5), st.integers(1, 3))


def weights_of(form, n):
    return sympy.Matrix([sympy.diff(form, f"Y{i + 1}") for i in range(n)])


@given(st.data(), designs)
def test_least_squares_at_any_rank(data, rows):
    X, y = sym(rows), sym(data.draw(vectors(len(rows))))
    model, H = xr.LinearModel(X=rows, y=y), X * X.pinv()
    found = shown(model.solutions)
    assert sym(found.point) == X.pinv() * y
    assert len(found.directions) == X.cols - X.rank()
    assert (shown(model.coefficients) is None) == (X.rank() < X.cols)
    assert sym(shown(model.fitted)) == H * y
    assert sym(shown(model.residuals)) == y - H * y
    rss = (y - H * y).norm() ** 2
    assert shown(model.rss) == rss
    assert shown(model.s2) == (rss / (X.rows - X.rank()) if X.rows > X.rank() else None)
    ones = sympy.ones(X.rows, 1)
    tss = y.dot(y) - (sum(y) ** 2 / X.rows if H * ones == ones else 0)
    assert shown(model.r_squared) == (1 - rss / tss if tss else None)
    shown(model.adjusted_r_squared)
    assert sym(shown(model.hat)) == H
    assert shown(model.leverages) == list(H.diagonal())
    assert shown(model.hat, 1, X.rows) == H[0, -1]


@given(st.data(), designs)
def test_estimability(data, rows):
    X = sym(rows)
    c = sym(data.draw(vectors(X.cols) | vectors(X.rows).map(lambda a: list(X.T * sym(a)))))
    y = sym(data.draw(vectors(X.rows)))
    model, is_estimable = xr.LinearModel(X=rows, y=y), X.col_join(c.T).rank() == X.rank()
    assert shown(model.estimable, c) == is_estimable == (c in shown(model.estimable_functions))
    assert shown(model.estimate, c) == (c.dot(X.pinv() * y) if is_estimable else None)
    if is_estimable:
        form = shown(model.estimator, c)
        assert weights_of(form, X.rows) == X.pinv().T * c
        assert shown(model.unbiased, form, c)
        assert (
            shown(model.Var, model.estimator(c))
            == (X.pinv().T * c).norm() ** 2 * sympy.Symbol("sigma") ** 2
        )


@given(st.data(), designs)
@settings(max_examples=40)
def test_blue_under_any_covariance(data, rows):
    X = sym(rows)
    root = sym(data.draw(matrices(st.just(X.rows), st.just(X.rows))))
    V, c = root * root.T, X.T * sym(data.draw(vectors(X.rows)))
    model = xr.LinearModel(X=rows, covariance=V)
    a = weights_of(shown(model.blue, c), X.rows)
    assert X.T * a == c
    assert X.row_join(V * a).rank() == X.rank()
    assert shown(model.ols_is_blue) == (X.row_join(V * X).rank() == X.rank())


@given(st.data(), designs)
@settings(max_examples=40)
def test_restricted_fit_solves_the_bordered_system(data, rows):
    X, y = sym(rows), sym(data.draw(vectors(len(rows))))
    c = sym(data.draw(vectors(X.cols).filter(any)))
    equation = " + ".join(f"({w})*b{j + 1}" for j, w in enumerate(c)) + " = 2"
    model = xr.LinearModel(X=rows, y=y).restricted(equation)
    bordered = (X.T * X).row_join(c).col_join(c.T.row_join(sympy.zeros(1)))
    b = (bordered.pinv() * (X.T * y).col_join(sym([2])))[:-1, :]
    assert sym(shown(model.fitted)) == X * b
    assert shown(model.rss) == (y - X * b).norm() ** 2
    assert b in shown(model.solutions)
    assert shown(model.estimate, c) == 2
    assert shown(model.unbiased, model.estimator(X.row(0)), X.row(0))
    for ask in (model.summary, model.hat, model.estimable_functions, model.overall_f):
        shown(ask)


def test_the_leverage_derivation():
    model = xr.LinearModel("~ x", data={"x": [0, 1, 2, 3, 20]})
    text = model.leverage(5).explain().to_text()
    assert all(
        figure in text for figure in ("26/5", "1394/5", "2738/3485", "h₅₅ = 687/697 ≈ 0.9857")
    )
    assert shown(model.leverage, 5, method="general") == F(687, 697)
    with pytest.raises(xr.InputError, match="counting starts at 1"):
        model.leverage(0)


def test_the_variance_derivation():
    model = xr.LinearModel(X=[1, 1], errors="(U, 3*V)", givens=dict.fromkeys("UV", "choice(-1, 1)"))
    text = model.Var("9/10*Y1 + 1/10*Y2").explain().to_text()
    assert "(81/100) Var(U) + (9/100) Var(V) + (54/100) Cov(U, V)" in text
    assert xr.Var(model.estimator("b1")).value == F(5, 2)
    assert xr.Var(0.9 * model.Y[0] + 0.1 * model.Y[1]).value == F(9, 10)


def test_a_sympy_form_is_not_mistaken_for_a_constant():
    model = xr.LinearModel(X=[1, 1], covariance=[[1, 0], [0, 9]])
    form = model.estimator("b1").value
    assert model.Var(form).value == F(5, 2)
    with pytest.raises(xr.InputError, match="without its model"):
        xr.Var(form)


def test_errors_with_a_mean():
    model = xr.LinearModel(X=[1, 1], errors="(bernoulli(1/2), choice(-1, 1))")
    assert shown(model.bias, "(Y1 + Y2)/2", "b1") == F(1, 4)
    assert shown(model.ols_is_blue) is False
    assert shown(model.blue, "b1") == sympy.Symbol("Y2")


def test_observations_keep_their_numbers():
    model = xr.LinearModel("y ~ x", data={"x": [1, 2, 3, 4, 9], "y": [1, None, 2, 5, 7]})
    assert (
        shown(model.leverage, 5) == model.leverages().value[3] == model.ask("leverages()[5]").value
    )
    assert shown(model.leverage, 2) is shown(model.ask, "residuals()[2]") is None


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"X": [[1, 2], [3]]}, "row 2 has 1 entry"),
        ({"X": [1, 2], "y": [1, 2, 3]}, "3 entries, but needs 2"),
        ({"X": [1, 2], "covariance": "[1 2; 2 1]"}, "not positive semidefinite"),
        ({"X": [1, 2], "covariance": "I", "weights": [1, 2]}, "each describe the errors"),
        ({"X": [1, 2], "covarience": "I"}, "Did you mean covariance"),
        (
            {"X": "[1 a; 1 2]", "symbols": "a", "names": ["a", "b"]},
            "both a coefficient and a symbol",
        ),
        ({"XtX": "[2 1; 1 1]", "Xty": [9, 9], "yty": 1}, "no data have these"),
        ({"XtX": "[2 1; 1 1]", "n": 5, "intercept": True}, "with an intercept"),
        ({"counts": [2, 2], "means": [1, 2], "variances": [1, -1]}, "negative"),
        ({"y": [1]}, "no design"),
    ],
)
def test_bad_models(keywords, cause):
    with pytest.raises(xr.InputError, match=cause):
        xr.LinearModel(**keywords)


DROPPED = {"formula": "y ~ x", "data": {"x": [0, 1, None, 2, 5, 3, 4], "y": [1, 3, 9, 5, 4, 7, 2]}}
LINE = {"X": "[1 0; 1 1; 1 2; 1 3]", "y": [1, 3, 2, 5]}
SHIFTED = {"X": [1, 1], "errors": "(choice(0, 2), choice(-3, 1))"}
MOVING = {"X": "[1 0; a 1; 1 2; 1 2]", "y": [1, 3, 2, 5], "symbols": "a"}
NORMAL = {"X": LINE["X"], "errors": "normal(zeros(4), sigma^2*I)"}


@pytest.mark.parametrize(
    ("keywords", "question", "printed"),
    [
        (SHIFTED, "blue(b1)", "(Y₁ + Y₂)/2"),
        (SHIFTED, "ols_is_blue()", "yes"),
        (DROPPED, "(2*residuals())[4]", "46/15"),
        (DROPPED, "(y - fitted())[4]", "23/15"),
        (DROPPED, "hat()[4, 4]", "19/105"),
        (DROPPED, "(y[4], X[4, 2], coefficients()[2])", "(5, 2, 2/5)ᵀ"),
        (DROPPED, "Y[4] - Y4", "0"),
        (DROPPED | {"covariance": "diag(1, 2, 3, 4, 5, 6, 7)"}, "Var(Y4)", "4"),
        (LINE | {"covariance": "4*sigma^2*I"}, "gls().s2() - s2()", "0"),
        (LINE | {"covariance": "diag(1, 2, 3, 4)"}, "gls().prediction_interval((1, 1))", None),
        (LINE | {"errors": "normal(5*ones(4), I)"}, "test(b1 = 0)", None),
        ({"X": [[1, i] for i in range(7)], "y": [1, 2, 3, 4, 10, 8, 6]}, "chow_scan()", None),
        (NORMAL, "law(2*r_squared()/(1 - r_squared())).df", "(1, 2)ᵀ"),
        (
            {
                "formula": "y ~ 0 + g + x",
                "data": {"g": list("aaabbb"), "x": [1, 2, 4, 5, 7, 6], "y": [1] * 6},
            },
            "vif()[3]",
            "161/40",
        ),
    ],
)
def test_awkward_models(keywords, question, printed):
    model = xr.LinearModel(**keywords)
    assert (shown(model.ask, question) is None) == (printed is None)
    assert printed is None or str(model.ask(question)) == printed


def test_an_intercept_or_a_weight_that_depends_on_a_symbol():
    assert "a ≠ 1" in str(xr.LinearModel(**MOVING).r_squared())
    assert "a ≠ 0" in str(xr.LinearModel(**LINE, weights="(1, a, 1, 1)", symbols="a").s2())


def test_an_observed_estimate_is_not_taken_for_a_random_one():
    with pytest.raises(xr.InputError, match="Use estimator"):
        xr.LinearModel(**LINE).ask("Cov(coefficients())")


def test_side_conditions_are_not_said_to_make_the_columns_independent():
    model = xr.LinearModel(X="[1 1 0; 1 1 0; 1 0 1; 1 0 1]", y=[1, 2, 3, 5])
    assert (
        "columns of XB are independent"
        in model.restricted("b2 + b3 = 0").solutions().explain().to_text()
    )


def test_results_and_models_are_accepted_where_python_users_put_them():
    data = {"x": [1, 2, 3, 4, 5, 7], "y": [1, 3, 2, 5, 4, 9]}
    model = xr.LinearModel("y ~ x", data)
    p = model.test("x = 0").p
    assert (round(model.rss(), 3), f"{model.rss():.2f}", round(p, 4), round(p.value, 2)) == (
        6.4,
        "6.40",
        0.0102,
        0.01,
    )
    assert (p < 0.05) is True
    assert abs(model.estimate("Intercept")).value == F(2, 5)
    assert model.coefficients()["x"] == xr.LinearModel(model.X, data["y"]).coefficients()[1]
    assert model.compare(xr.LinearModel("y ~ 1", data)).value.statistic == 21
    assert model.estimate({"x": 2}).value == 2
    with pytest.raises(xr.InputError, match="neither true nor false"):
        xr.P(1 < xr.choice(1, 2, 3) < 3)
