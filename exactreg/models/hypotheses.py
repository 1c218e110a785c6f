"""Tests of linear equations in the coefficients, and their power."""

from fractions import Fraction
from typing import Any, Literal, NamedTuple

from exactreg import exact
from exactreg.errors import InputError, Undefined
from exactreg.exact import Matrix, Scalar, tails
from exactreg.models import f_ratio, fitting
from exactreg.models.estimation import estimate_of, estimating
from exactreg.models.f_ratio import f_law, testable, upper_tail
from exactreg.models.functions import (
    EquationsArg,
    Hypothesis,
    LevelArg,
    function_of,
    hypothesis,
    not_estimable,
)
from exactreg.models.intervals import error_of, finding_error, percent, spread_of
from exactreg.models.model import Model
from exactreg.notation import Name, Named, Text, call, define, named, relation
from exactreg.notation.tree import Call, Vector
from exactreg.result import NumberArg, Steps, VectorArg, Work, answer, ask, record, title, undefined
from exactreg.steps import Chain, conclude, derive, equal, facts, given, listing, step

USUAL_ALPHA = Fraction(1, 20)


def _unless_testable(model: Model, asked: Hypothesis) -> Work | None:
    C, d = asked.C.value, asked.d.value
    for i in range(C.height):
        if (v := model.fit.separating(C.row(i))) is not None:
            f = function_of(model, C.row(i))
            reason = undefined("the hypothesis is not testable: {} is not estimable", f.label)
            return iter(
                [
                    reason,
                    *not_estimable(model, f, v),
                    conclude(
                        "No data can tell $beta$ from $beta + v$, yet the equation tells them "
                        "apart."
                    ),
                ]
            )
    if model.restriction is not None:
        C, d = C.above(model.restriction.C), d.above(model.restriction.d)
    if exact.solution_set(C, d).is_empty:
        return iter([undefined("no coefficients meet all the equations at once")])
    return None


class Independent(NamedTuple):
    """A hypothesis without its redundant equations; `spread` is CGCᵀ."""

    C: Named[Matrix]
    d: Named[Matrix]
    spread: Named[Matrix]
    q: Named[Fraction]
    dropped: int


def _independent(model: Model, asked: Hypothesis) -> Independent:
    whole = asked.C.value @ model.G.value @ asked.C.value.T
    kept = whole.rref()[1]
    if not kept:
        raise Undefined(
            "there is nothing to test: the equations hold for every coefficient vector that the "
            "model allows"
        )
    C, d = named("C", asked.C.value.take(kept)), named("d", asked.d.value.take(kept))
    spread = define(None, C * model.G * C.T, lambda: whole.take(kept, kept))
    return Independent(C, d, spread, named("q", Fraction(len(kept))), whole.height - len(kept))


def _stating(model: Model, H: Independent) -> Steps:
    note = " An equation that follows from the others is left out." * bool(H.dropped)
    yield step(
        "Write the hypothesis as $C beta = d$, with {} independent {}.{}",
        given(H.q),
        "equation" if H.q.value == 1 else "equations",
        note,
    )
    yield given(H.C)
    yield given(H.d)


def _miss(H: Independent, b: Named[Matrix]) -> Named[Matrix]:
    formula = H.C * b if H.d.value.is_zero else H.C * b - H.d
    return define("m", formula, lambda: H.C.value @ b.value - H.d.value)


def _distance(label: str, miss: Named[Matrix], H: Independent) -> Named[Scalar]:
    return define(
        label,
        miss.T * H.spread**-1 * miss,
        lambda: miss.value.dot(H.spread.value.solve(miss.value)),
    )


def _brief(quantity: Named[Any], model: Model) -> Chain:
    """In a large model, the formula is checked only through what it is built from."""
    return (
        derive(quantity)
        if model.k <= 12
        else equal(quantity, quantity.formula, quantity.value, status="definition")
    )


@ask("Tests")
def test(model: Model, *equations: EquationsArg) -> Work:
    """The F test of equations such as `b1 = b2, b3 = 0`; undefined unless they are estimable."""
    asked = hypothesis(equations)
    yield title("F test of {}", listing(asked.labels))
    testable(model)
    if refusal := _unless_testable(model, asked):
        yield from refusal
        return
    H = _independent(model, asked)
    miss = _miss(H, model.b)
    gain = _distance("SSH", miss, H)
    found = f_ratio.f_ratio(gain, H.q, model.rss, model.df)
    yield answer(found.record)
    yield from fitting.the_fit(model, model.rss)
    yield from _stating(model, H)
    yield from fitting.gram_and_G(model)
    yield step(
        "The estimates miss the equations by $m$. Forcing them to hold would raise {} by $SSH$.",
        model.rss,
    )
    yield from (_brief(quantity, model) for quantity in (miss, H.spread, gain))

    def matrices() -> tuple[Matrix, Matrix]:
        A = model.X.value @ model.G.value @ H.C.value.T
        return A @ H.spread.value.solve(model.weigh(A).T), f_ratio.residual_maker(model)

    A = model.X * model.G * H.C.T
    M = A * H.spread**-1 * H.C * model.G * model.X.T
    definitions = [
        equal(Name("M"), M * model.W if model.is_weighted else M, status="definition"),
        equal(Name("N"), Name("I") - Name("H"), status="definition"),
    ]
    restricted_rss = define("RSS_0", model.rss + gain)
    yield from found.steps(
        because=f_ratio.two_projections(
            model, found, definitions, matrices, restricted_rss, model.rss
        )
    )


@ask("Tests")
def t_test(
    model: Model,
    equation: EquationsArg,
    alternative: Literal["two-sided", "less", "greater"] = "two-sided",
) -> Work:
    """The t test of one equation. With `alternative = "greater"`, against its left side being
    larger.
    """
    asked = hypothesis([equation])
    if len(asked.labels) > 1:
        raise InputError("a t test takes one equation", "For several at once, use test(...).")
    yield title("t test of {}", asked.labels[0])
    testable(model)
    if refusal := _unless_testable(model, asked):
        yield from refusal
        return
    _independent(model, asked)
    f, target = function_of(model, asked.C.value.row(0)), asked.d.value.at(0)
    estimate, spread = estimate_of(model, f), spread_of(model, f)
    error = error_of(model, f, spread)
    if error.value == 0:
        yield undefined(
            "the model fits exactly, so the standard error is 0 and the ratio has no value"
        )
        return
    t = define("t", (estimate - target if target != 0 else estimate) / error)
    p = define("p", Call("tail", (t, model.df), lambda t, df: t_tail(t, df, alternative)))
    yield answer(record("test", statistic=t, df=define("df", Vector((model.df,))), p=p))
    yield from finding_error(model, f, spread, error)
    yield from estimating(model, f, estimate)
    yield step("Measure the distance from the hypothesis in standard errors.")
    yield derive(t)
    yield step(
        "Under the hypothesis, with normal errors, that has the law of a t variable $T$ with {} "
        "degrees of freedom {}.",
        model.df.value,
        facts.T_RATIO,
    )
    T = Name("T")
    event = {"less": relation(T, "<", t.value), "greater": relation(T, ">", t.value)}.get(
        alternative, relation(call("abs", T), ">", exact.absolute(t.value))
    )
    yield from f_ratio.p_value_steps(p, call("P", event), "the hypothesis")


def t_tail(t: Scalar, df: Scalar, alternative: str = "two-sided") -> Scalar:
    both = upper_tail(t * t, exact.ONE, df)
    if alternative == "two-sided" or isinstance(both, exact.Missing):
        return both
    return both / 2 if (exact.sign(t) == 1) == (alternative == "greater") else 1 - both / 2


def power_steps(
    df1: int, df2: int, noncentrality: Named[Scalar], alpha: Fraction
) -> tuple[Named[Scalar], Steps]:
    if not exact.is_real(noncentrality.value):
        raise Undefined("the noncentrality holds symbols, so the power is not a number")
    chance = define(
        "power",
        Call("power", (noncentrality,), lambda value: tails.f_power(df1, df2, value, alpha)),
    )

    def steps() -> Steps:
        critical = named(Name("F") ** Text("∗"), tails.f_quantile(alpha, df1, df2))
        yield step(
            "The test rejects beyond the point that the central {} exceeds with probability {}.",
            f_law(df1, df2),
            percent(alpha),
        )
        yield given(critical)
        yield step(
            "But the statistic has the noncentral law, with {} {}.",
            given(noncentrality),
            facts.F_RATIO,
        )
        tail = call("P", relation(call("F", df1, df2, noncentrality), ">", critical))
        yield equal(chance, tail, chance.value, status="definition")
        yield conclude("That is the chance that the test rejects the hypothesis.")

    return chance, steps()


@ask("Power")
def power(
    model: Model,
    *equations: EquationsArg,
    beta: VectorArg,
    sigma: NumberArg,
    alpha: LevelArg = USUAL_ALPHA,
) -> Work:
    """The chance that the F test rejects the equations, when the truth is `beta` and `sigma`."""
    asked = hypothesis(equations)
    if beta.value.size != model.k:
        raise InputError(
            f"beta needs {model.k} entries, one for each coefficient",
            f"Give them in the order {', '.join(model.names[:8])}.",
        )
    if exact.sign(sigma.value) in (0, -1):
        raise InputError("sigma must be positive", "Give the standard deviation of the errors.")
    yield title("Power of the F test of {}", listing(asked.labels))
    model.require_inference()
    if refusal := _unless_testable(model, asked):
        yield from refusal
        return
    if model.df.value == 0:
        raise Undefined("no degrees of freedom are left for the error")
    if model.restriction is not None and model.restriction.C @ beta.value != model.restriction.d:
        raise Undefined("beta does not meet the model's restrictions")
    H = _independent(model, asked)
    truth, scale = named("β", beta.value), named("σ", sigma.value)
    miss = _miss(H, truth)
    noncentrality = define("λ", miss.T * H.spread**-1 * miss / scale**2)
    chance, steps = power_steps(int(H.q.value), int(model.df.value), noncentrality, alpha)
    yield answer(chance)
    yield from _stating(model, H)
    yield from fitting.gram_and_G(model)
    yield step(
        "The truth, {}, misses the equations by $m$. That makes the numerator a noncentral "
        "chi-square {}.",
        given(truth),
        facts.CHI_SQUARE,
    )
    yield from (_brief(quantity, model) for quantity in (miss, H.spread, noncentrality))
    yield from steps
