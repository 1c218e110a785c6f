"""The asks for probabilities, distributions and independence."""

from itertools import combinations, product
from typing import Any

from exactreg import exact
from exactreg.exact import Matrix, Scalar
from exactreg.notation import Named, Statement, Value, call, define, named, relation, sum_of
from exactreg.notation.operations import defined
from exactreg.probability import normal_theory
from exactreg.probability.moments import PlainArg, RandomArg, VariableArg, sides
from exactreg.probability.normal_events import normal_chance
from exactreg.probability.outcomes import (
    Joint,
    conditional_law,
    in_order,
    is_finite,
    joint_law,
    outcome_count,
    variables_of,
)
from exactreg.probability.variables import (
    atoms_in,
    coordinates_in,
    expanded,
    is_linear,
    name_anonymous,
    sources_in,
)
from exactreg.probability.working import has_small_table, in_terms_of_errors, table_of
from exactreg.result import Steps, VectorArg, Work, answer, ask, record, title, undefined
from exactreg.steps import chain, conclude, derive, equal, facts, listing, step


def _chance(event: Named[Any]) -> tuple[Named[Scalar], Steps]:
    if found := normal_chance(event):
        return found
    variables = list({id(v): v for v in variables_of(event.value)}.values())
    law, chance = conditional_law(variables, event.value)
    quantity = named(call("P", event), chance)

    def steps() -> Steps:
        if not law:
            yield step("No outcome has {}.", event)
        else:
            yield step("Add up the probabilities of the outcomes where {}.", event)
            yield table_of(variables, law)
        yield equal(quantity, sum_of(p for _, p in in_order(law)), chance)

    return quantity, steps()


@ask("Probability")
def P(event: RandomArg) -> Work:
    """The probability of an event such as `Z > 1 and W = 0`; `P(Z > 1 | W = 0)` is conditional.

    Of normal variables, the event must be about one linear form, such as `1 < Z + W < 2`.
    """
    yield title("Probability that {}", event)
    if not isinstance(event.value, Statement) or event.value.operator != "|":
        quantity, steps = _chance(event)
        yield answer(quantity)
        yield from steps
        return
    wanted, known = sides(event)
    both, joint_steps = _chance(named(relation(wanted, "and", known), wanted.value & known.value))
    condition, condition_steps = _chance(known)
    if condition.value == 0:
        yield undefined("the event {} has probability 0", known)
        return
    yield answer(quantity := define(call("P", event), both / condition))
    yield from condition_steps
    yield from joint_steps
    yield step("Divide.")
    yield derive(quantity)


@ask("Probability")
def distribution(Z: VariableArg) -> Work:
    """The possible `values`, in increasing order, and their `probabilities`."""
    variable, event = sides(Z) if isinstance(Z.value, Statement) else (Z, None)
    entries = list(Matrix(variable.value).entries)
    yield title("Distribution of {}", Z)
    law, chance = (
        conditional_law(entries, event.value) if event else (joint_law(entries), exact.ONE)
    )
    if chance == 0:
        yield undefined("the event {} has probability 0", event)
        return
    law = {values: exact.divide(p, chance) for values, p in law.items()} if event else law
    rows = in_order(law)
    _require_distinct(law)
    values = Matrix.of(
        (len(rows), len(entries)),
        (defined(v) for row, _ in rows for v in row),
        vector=len(entries) == 1,
    )
    probabilities = Matrix.vector(p for _, p in rows)
    labels = entries if entries[1:] else [variable]
    found = record(
        "distribution",
        values=named("values", values),
        probabilities=named("probabilities", probabilities),
    )
    yield answer(found, shown=lambda: [table_of(labels, law)])
    if not entries[1:]:
        yield from in_terms_of_errors(variable)
    basics = [atom.variable for atom in coordinates_in(*map(expanded, entries))]
    if event:
        yield step(
            "Keep the outcomes where {}, and divide their probabilities by their total, {}.",
            event,
            chance,
        )
    elif has_small_table(*entries) and 0 < len(basics) <= 4:
        yield step("List the outcomes, and the value of {} on each.", variable)
        extra = [
            (label, e)
            for label, e in zip(labels, entries, strict=True)
            if not any(e == b for b in basics)
        ]
        yield table_of(
            [*basics, *(label for label, _ in extra)], joint_law([*basics, *(e for _, e in extra)])
        )
    elif len(sources_in(*entries)) > 1 and all(is_linear(expanded(e)) for e in entries):
        yield step(
            "Add one independent variable at a time {}, which avoids listing all {} outcomes.",
            facts.CONVOLUTION,
            outcome_count(*entries),
        )
    yield step("Add the probabilities of outcomes with the same value. Together they make 1.")
    yield (
        equal(sum_of(probabilities.entries), 1)
        if len(rows) <= 2000
        else equal(call("sum", named("p", probabilities)), 1, status="definition")
    )


@ask("Probability")
def independent(Z: PlainArg, W: PlainArg) -> Work:
    """Whether two variables or vectors are independent: finite ones, or forms in normals."""
    name_anonymous(Z.value, W.value)
    first, second = (Matrix(v.value).map(expanded) for v in (Z, W))
    yield title("Are {} and {} independent?", Z, W)
    if not {*sources_in(first)} & {*sources_in(second)}:
        yield answer(named("independent", True))
        if atoms_in(first) and atoms_in(second):
            parts = (listing(atom.variable for atom in atoms_in(side)) for side in (first, second))
            yield step(
                "One depends only on {} and the other only on {}, and those are independent {}.",
                *parts,
                facts.INDEPENDENT_PRODUCT,
            )
        else:
            yield step("One of them is constant, and a constant is independent of everything.")
    elif is_finite(first, second):
        yield from _by_table(Z, W, first, second)
    else:
        yield from normal_theory.independence(Z, W, first, second)


def _require_distinct(law: Joint) -> None:
    """Values that hold symbols are listed apart, which is right only where they differ."""
    if any(exact.symbols_in(value) for values in law for value in values):
        for u, v in combinations(law, 2):
            exact.require_some_nonzero(a - b for a, b in zip(u, v, strict=True))


def _by_table(Z: Named[Any], W: Named[Any], first: Matrix, second: Matrix) -> Work:
    law = joint_law([*first.entries, *second.entries])
    left, right = joint_law(first.entries), joint_law(second.entries)
    gaps = (
        (u, v, p, q)
        for (u, p), (v, q) in product(in_order(left), in_order(right))
        if law.get(u + v, 0) != p * q
    )
    witness = next(gaps, None)
    for value in (value for values in law for value in values):
        defined(value)
    if witness:
        _require_distinct(left)
        _require_distinct(right)
        exact.require_nonzero(law.get(witness[0] + witness[1], 0) - witness[2] * witness[3])
    yield answer(named("independent", witness is None))
    yield step(
        "They are independent exactly when each joint probability is the product of the two "
        "marginal ones."
    )
    yield table_of(
        [
            label
            for v, m in ((Z, first), (W, second))
            for label in (m.entries if m.size > 1 else [v])
        ],
        law,
    )
    if witness is None:
        yield step("Check every pair of values.")
        yield from (
            _product_line(Z, W, u, v, law, left[u], right[v])
            for u, v in list(product(left, right))[:12]
        )
        yield conclude("Yes. Every pair of values passes.")
    else:
        yield step("One pair that fails is enough.")
        yield _product_line(Z, W, witness[0], witness[1], law, *witness[2:])
        yield conclude("No. Knowing one of them changes the probabilities of the other.")


def _product_line(Z: Any, W: Any, u: Any, v: Any, law: Joint, p: Scalar, q: Scalar) -> Any:
    a, b = (
        relation(name, "=", Matrix.vector(at) if at[1:] else at[0]) for name, at in ((Z, u), (W, v))
    )
    both = named(call("P", a, b), law.get(u + v, exact.ZERO))
    marginals = named(call("P", a), p) * named(call("P", b), q)
    return chain(
        both, "=", both.value, "=" if both.value == p * q else "≠", Value(p) * q, "=", marginals
    )


@ask("Probability")
def is_probability(weights: VectorArg) -> Work:
    """Whether the weights are not negative and sum to 1."""
    entries = weights.value.entries
    whole, signs = exact.total(entries), list(map(exact.sign, entries))
    yield title("Are the weights {} a probability?", weights.value)
    if -1 in signs:
        exact.require_nonzero(entries[signs.index(-1)])
        yield answer(named("probability", False))
        yield step("Weight {} is negative: {}.", signs.index(-1) + 1, entries[signs.index(-1)])
        return
    if whole == 1 and None in signs:
        yield undefined(
            "they sum to 1, but the sign of {} is not known", entries[signs.index(None)]
        )
        return
    exact.require_nonzero(whole - 1)
    yield answer(named("probability", whole == 1))
    yield step("Add the weights." if None in signs else "No weight is negative. Add them.")
    yield chain(sum_of(entries), "=", whole, *(() if whole == 1 else ("≠", 1)))
    yield (
        conclude("Yes. They define a probability measure {}.", facts.FINITE_MEASURE)
        if whole == 1
        else conclude("No. They do not sum to 1.")
    )
