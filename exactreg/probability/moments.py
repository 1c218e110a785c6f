"""The asks for means, variances, covariances and other moments."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from exactreg import exact
from exactreg.errors import InputError
from exactreg.exact import Matrix, Scalar
from exactreg.notation import (
    Name,
    Named,
    Node,
    Statement,
    Value,
    call,
    define,
    named,
    quantities,
    sum_of,
)
from exactreg.notation.operations import as_scalar, describe
from exactreg.notation.tree import Call
from exactreg.probability import working
from exactreg.probability.covariance_steps import covariance_entries, finding_covariance
from exactreg.probability.expectation import (
    atom_covariance,
    covariance,
    covariance_matrix,
    mean,
    weights,
)
from exactreg.probability.mean_steps import finding_mean, finding_means
from exactreg.probability.outcomes import conditional_law, is_finite, joint_law
from exactreg.probability.variables import atoms_in, expanded, is_linear, name_anonymous
from exactreg.result import (
    Scope,
    Steps,
    Work,
    answer,
    as_matrix,
    as_number,
    ask,
    holding,
    title,
    undefined,
)
from exactreg.steps import (
    aside,
    derive,
    equal,
    facts,
    given,
    listing,
    say,
    step,
)

Method = Literal["outcomes", "linearity"]
_ESTIMATES = ("coefficients", "estimate", "fitted", "residuals", "rss", "s2")
_ENTRY_BY_ENTRY = 3  # the longest vector whose entries are derived one at a time


def as_random(quantity: Named[Any], scope: Scope) -> Named[Any]:
    """A variable, a vector of them, an event, or one of these given an event."""
    value = as_scalar(quantity.value)
    if not isinstance(value, Statement | Matrix) and not exact.is_scalar(value):
        raise InputError(
            f"a random variable is needed here, not {describe(value)}",
            "Make one with choice or pmf.",
        )
    if scope.model is None and any(re.fullmatch(r"Y\d+", name) for name in exact.symbols_in(value)):
        raise InputError(
            "without its model, the symbol Y1 is not a random variable",
            "Pass the Result itself, or ask the model, as in model.Var(...).",
        )
    name_anonymous(value)
    return holding(quantity, value)


def as_variable(quantity: Named[Any], scope: Scope) -> Named[Any]:
    quantity = as_random(quantity, scope)
    if isinstance(quantity.value, Statement) and quantity.value.operator != "|":
        raise InputError("this is an event, not a variable", "For its probability, ask P(...).")
    results = (
        q.source
        for q in (quantity, *quantities(quantity.formula or quantity))
        if q.source is not None
    )
    asked = (r.ask.name for r in results if r.ask.name in _ESTIMATES and r.scope.model.is_observed)
    if (name := next(asked, None)) and not atoms_in(quantity.value):
        raise InputError(
            f"{name} gives numbers from the observed y, so nothing here is random",
            "Use estimator(f), or leave y out of the model.",
        )
    return quantity


def as_unconditional(quantity: Named[Any], scope: Scope) -> Named[Any]:
    if isinstance((quantity := as_variable(quantity, scope)).value, Statement):
        raise InputError("only E, Var, P and distribution take a condition", "Remove the bar.")
    return quantity


PlainArg = Annotated[Named[Any], as_unconditional]
RandomArg = Annotated[Named[Any], as_random]
VariableArg = Annotated[Named[Any], as_variable]


def sides(statement: Named[Statement]) -> tuple[Named[Any], Named[Any]]:
    """What stands on each side of the bar, as it was written."""
    left, right = statement.value.left, statement.value.right
    labels = getattr(statement.label, "sides", (Value(left), Value(right)))
    return named(labels[0], as_scalar(left)), named(labels[-1], right)


def _moment(name: str, compute: Callable[..., Any], *variables: Named[Any]) -> Named[Any]:
    return define(None, Call(name, variables, compute))


def _mean(value: Any) -> Any:
    return value.map(mean) if isinstance(value, Matrix) else mean(value)


def _covariance(first: Any, second: Any = None) -> Any:
    second = first if second is None else second
    if not isinstance(first, Matrix) and not isinstance(second, Matrix):
        return covariance(first, second)
    found = covariance_matrix(Matrix(first).entries, Matrix(second).entries)
    return found if isinstance(first, Matrix) and isinstance(second, Matrix) else found.as_vector()


def _entries(vector: Named[Any]) -> list[Named[Scalar]]:
    if not isinstance(vector.value, Matrix):
        return [vector]
    label: Node = vector.label
    while isinstance(label, Named):
        label = label.label
    stem = label.text if isinstance(label, Name) and label.text[-1] not in "0123456789" else None
    return [
        named(Name(f"{stem}{i + 1}") if stem else Value(e), e)
        for i, e in enumerate(vector.value.entries)
    ]


@ask("Probability")
def E(Z: VariableArg, method: Method | None = None) -> Work:
    """The mean of a variable or vector; `E(Z | W = 1)` is a conditional mean."""
    if isinstance(Z.value, Statement):
        yield from _conditional("E", Z)
        return
    quantity = _moment("E", _mean, Z)
    yield title("Mean of {}", Z)
    yield answer(quantity)
    yield from working.in_terms_of_errors(Z)
    if isinstance(Z.value, Matrix):
        yield from finding_means(quantity, Z.value.map(expanded))
    else:
        yield from finding_mean(quantity, Z, method)


def _conditional(kind: str, statement: Named[Statement]) -> Work:
    Z, event = sides(statement)
    as_number(Z, Scope())
    law, chance = conditional_law([Z.value], event.value)
    yield title("Conditional {} of {}", "mean" if kind == "E" else "variance", Z)
    if chance == 0:
        yield undefined("the event {} has probability 0", event)
        return
    scaled = {values: exact.divide(p, chance) for values, p in law.items()}
    centre = exact.total(v * p for (v,), p in scaled.items())
    spread = (
        exact.total((v - centre) ** 2 * p for (v,), p in scaled.items()) if kind != "E" else None
    )
    quantity = named(call(kind, statement), centre if spread is None else spread)
    yield answer(quantity)
    yield step("Keep the outcomes where {}, and add up their probabilities.", event)
    yield working.table_of([Z], law)
    yield equal(named(call("P", event), chance), sum_of(law.values()), chance)
    yield step("Divide each probability by that total, and weight the values.")
    yield equal(named(call("E", statement), centre), working.weighted_sum(scaled), centre)
    if spread is not None:
        yield equal(
            quantity, working.weighted_sum(scaled, lambda v: (Value(v) - centre) ** 2), spread
        )


@ask("Probability")
def Var(Z: VariableArg, method: Method | None = None) -> Work:
    """The variance; of a vector, its covariance matrix. `Var(Z | W = 1)` is conditional."""
    if isinstance(Z.value, Statement):
        yield from _conditional("Var", Z)
    else:
        yield from _covariance_work(Z, Z, method)


@ask("Probability")
def Cov(Z: PlainArg, W: PlainArg | None = None, method: Method | None = None) -> Work:
    """The covariance matrix of a vector, or the covariance of two variables or vectors."""
    yield from _covariance_work(Z, W or Z, method)


def _covariance_of(Z: Named[Any], W: Named[Any]) -> Named[Any]:
    for variable in (Z, W):
        if min(as_matrix(variable, Scope()).value.shape) > 1:
            raise InputError(
                "a variable or a vector is needed here, not a matrix", "Pick a column."
            )
    name_anonymous(Z.value, W.value)
    if W is not Z:
        return _moment("Cov", _covariance, Z, W)
    return _moment("Cov" if isinstance(Z.value, Matrix) else "Var", _covariance, Z)


def _covariance_work(Z: Named[Any], W: Named[Any], method: str | None) -> Work:
    quantity = _covariance_of(Z, W)
    noun = "Covariance matrix" if isinstance(Z.value, Matrix) else "Variance"
    yield title("{} of {}", noun, Z) if W is Z else title("Covariance of {} and {}", Z, W)
    yield answer(quantity)
    yield from _covariance_steps(quantity, Z, W, method)


def _covariance_steps(
    quantity: Named[Any], Z: Named[Any], W: Named[Any], method: str | None
) -> Steps:
    if not isinstance(quantity.value, Matrix):
        yield from working.in_terms_of_errors(Z, W)
        yield from finding_covariance(quantity, Z, W, method)
        return
    rows = _entries(Z)
    columns = rows if W is Z else _entries(W)
    a, b = ([expanded(e.value, means=False) for e in side] for side in (rows, columns))
    atoms = atoms_in(*a, *b)
    if (
        all(is_linear(e.value) for e in rows + columns)
        and all(map(is_linear, a + b))
        and 0 < len(atoms) <= 500
    ):
        u = named("u", Matrix.vector(atom.variable for atom in atoms))
        A = named("A", weights(a, atoms))
        B = A if W is Z else named("B", weights(b, atoms))
        V = named(call("Cov", u), atom_covariance(atoms))
        is_itself = A.value == B.value == Matrix.identity(len(atoms))
        if is_itself:
            yield step("The variances go on the diagonal, and the covariances off it.")
        else:
            both = say("{} is $A u$", Z) if W is Z else say("{} is $A u$ and {} is $B u$", Z, W)
            yield step("Apart from constants, {}.", both)
            yield from map(given, dict.fromkeys((u, A, B)))
            yield step("The variances of $u$ go on the diagonal, and its covariances off it.")
        yield from covariance_entries(list(u.value.entries))
        yield given(quantity if is_itself else V)
        if not is_itself:
            yield step("Apply bilinearity {}.", facts.BILINEARITY)
            yield derive(quantity, A * V * B.T)
    else:
        yield step("Each entry is the covariance of two entries.")
        for i, first in enumerate(rows[:_ENTRY_BY_ENTRY]):
            for second in columns[i if W is Z else 0 : _ENTRY_BY_ENTRY]:
                entry = _covariance_of(first, second)
                yield given(entry)
                yield aside(
                    say("Finding {}", entry), _covariance_steps(entry, first, second, method)
                )
        yield given(quantity)


@ask("Probability")
def Corr(Z: PlainArg, W: PlainArg | None = None) -> Work:
    """The correlation of two variables, or the correlation matrix of a vector."""
    if W is None:
        V = _covariance_of(Z, Z)
        matrix = Matrix(V.value)
        yield title("Correlation matrix of {}", Z)
        side = range(matrix.height)
        if any(matrix.at(i, i) == 0 for i in side):
            yield undefined("an entry has variance 0")
            return
        cells = (
            exact.divide(matrix.at(i, j), exact.sqrt(matrix.at(i, i) * matrix.at(j, j)))
            if i != j
            else exact.ONE
            for i in side
            for j in side
        )
        yield answer(found := named(call("Corr", Z), Matrix.of(matrix.shape, cells)))
        yield from _covariance_steps(V, Z, Z, None)
        yield step("Divide each covariance by the two standard deviations.")
        yield given(found)
        return
    Z, W = as_number(Z, Scope()), as_number(W, Scope())
    parts = [(_covariance_of(a, b), a, b) for a, b in ((Z, W), (Z, Z), (W, W))]
    (both, *_), (first, *_), (second, *_) = parts
    yield title("Correlation of {} and {}", Z, W)
    if constant := [v for q, v, _ in parts[1:] if q.value == 0]:
        yield undefined("{} has variance 0", listing(constant))
        return
    yield answer(
        found := define(
            call("Corr", Z, W),
            both / call("sqrt", first * second),
            (lambda: both.value / first.value) if first.value == second.value else None,
        )
    )
    yield step("Find the covariance and the two variances.")
    for quantity, a, b in parts:
        yield given(quantity)
        yield aside(say("Finding {}", quantity), _covariance_steps(quantity, a, b, None))
    yield step("Divide the covariance by the two standard deviations.")
    yield derive(found)


@ask("Probability")
def moment(Z: PlainArg, r: int) -> Work:
    """The mean of Z to the power r."""
    Z = as_number(Z, Scope())
    by_table = working.has_small_table(Z.value) or r < 0
    law = (
        joint_law([Z.value])
        if by_table or (r > 2 and is_finite(Z.value) and len(atoms_in(Z.value)) > 1)
        else None
    )
    power = None if law else named(Z**r, exact.power(Z.value, exact.scalar(r)))
    value = (
        mean(power.value)
        if power
        else exact.total(exact.power(v, exact.scalar(r)) * p for (v,), p in (law or {}).items())
    )
    quantity = named(call("E", Z**r), value)
    yield title("Moment {} of {}", r, Z)
    yield answer(quantity)
    if power:
        yield from working.in_terms_of_errors(power)
        yield from finding_mean(quantity, power, None)
    elif law:
        yield from working.in_terms_of_errors(Z)
        yield step("Raise each value to the power {}, and weight it by its probability.", r)
        yield working.table_of([Z], law)
        yield equal(quantity, working.weighted_sum(law, lambda v: Value(v) ** r), value)
