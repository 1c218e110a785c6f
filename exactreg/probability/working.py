"""What the derivations about random variables share: tables, weighted sums and substitutions."""

from collections.abc import Sequence
from typing import Any

from exactreg.exact import Matrix, Scalar
from exactreg.notation import (
    Named,
    Node,
    Value,
    call,
    named,
    source,
    spell,
    sum_of,
)
from exactreg.notation.operations import as_scalar
from exactreg.probability.expectation import (
    covariance,
    mean,
)
from exactreg.probability.outcomes import Joint, in_order, is_finite, joint_law, outcome_count
from exactreg.probability.variables import (
    Random,
    Response,
    atoms_in,
    expanded,
    sources_in,
    terms_of,
)
from exactreg.result import Steps
from exactreg.steps import (
    Prose,
    Table,
    equal,
    listing,
    say,
    step,
)

SMALL_TABLE = 12  # the most outcomes of a table that is written out
FEW = 4  # the most variables whose moments are shown one by one


def mean_of(variable: Scalar) -> Named[Scalar]:
    return named(call("E", variable), mean(variable))


def covariance_of(first: Scalar, second: Scalar) -> Named[Scalar]:
    label = call("Var", first) if first is second else call("Cov", first, second)
    return named(label, covariance(first, second))


def has_small_table(*values: Scalar) -> bool:
    return is_finite(*values) and outcome_count(*values) <= SMALL_TABLE


def table_of(labels: Sequence[Any], law: Joint) -> Table:
    return Table([*labels, "probability"], [[*values, p] for values, p in in_order(law)])


def weighted_sum(law: Joint, term: Any = Value) -> Node:
    return sum_of(term(*values) * Value(p) for values, p in in_order(law))


def in_terms_of_errors(*variables: Named[Any]) -> Steps:
    """Say what each variable is, down to the errors."""
    values = [variable.value for variable in variables]
    made = [s for s in sources_in(*values) if s.description and s.coordinate(0).weak]
    if 0 < len(made) <= FEW:
        names = (
            equal(s.coordinate(0).variable, s.description(), status="definition") for s in made
        )
        yield step("Let {}.", listing(names))
    lines = {}
    for variable in variables:
        entries = Matrix(variable.value)
        if sum(len(terms_of(entry)) for entry in entries.entries) <= 300:
            plain = as_scalar(entries.map(expanded))
            if source(variable) != source(spell(plain)):
                lines[variable] = equal(variable, variable.value, plain)
    if lines and any(isinstance(atom, Response) for atom in atoms_in(*values)):
        yield step("Put in $Y = X beta + epsilon$.")
    elif lines:
        yield step("Write out {}.", listing(lines))
    yield from lines.values()


def representatives(variables: list[Random]) -> tuple[list[Random], Prose]:
    """Those whose moments are worth showing, and a word about the others."""
    first, *others = variables
    if others and all(has_small_table(v) for v in variables):
        is_long = len(variables) > FEW or outcome_count(first) > 2
        if is_long and all(joint_law([v]) == joint_law([first]) for v in others):
            rest = listing(others) if len(others) < FEW else "The others"
            return [first], say(" {} {} the same law.", rest, "have" if others[1:] else "has")
    if len(variables) <= FEW:
        return variables, Prose()
    return variables[: FEW - 1], say(" The others go the same way.")
