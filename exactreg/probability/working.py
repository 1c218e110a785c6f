"""The derivations of means and covariances: weighted sums, linearity and bilinearity."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations
from math import lcm
from typing import Any

from exactreg import exact
from exactreg.exact import Matrix, Scalar
from exactreg.notation import (
    Named,
    Node,
    Value,
    call,
    combination,
    named,
    scaled,
    source,
    spell,
    sum_of,
)
from exactreg.notation.operations import as_scalar
from exactreg.notation.spelling import product_of
from exactreg.notation.tree import Product, Vector
from exactreg.probability.expectation import (
    atom_covariance,
    by_source,
    covariance,
    is_polynomial,
    mean,
    weights,
)
from exactreg.probability.outcomes import Joint, in_order, is_finite, joint_law, outcome_count
from exactreg.probability.sources import Binomial, Finite
from exactreg.probability.variables import (
    Random,
    Response,
    atoms_in,
    degree,
    expanded,
    is_linear,
    sources_in,
    terms_of,
)
from exactreg.result import Steps
from exactreg.steps import (
    Prose,
    Table,
    because,
    derive,
    equal,
    facts,
    given,
    listing,
    say,
    step,
    with_values,
)

SMALL_TABLE = 12  # the most outcomes of a table that is written out
_FEW = 4  # the most variables whose moments are shown one by one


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
    if 0 < len(made) <= _FEW:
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


def _basic_mean(variable: Random) -> Any:
    """The mean of a product of one source's coordinates."""
    quantity, (origin,) = mean_of(variable), sources_in(variable)
    ((monomial, _),) = variable.terms.items()
    if isinstance(origin, Binomial) and degree(monomial) == 1:
        return equal(
            quantity,
            because(Value(origin.n) * origin.p, "$n*p$ {}", facts.BINOMIAL),
            quantity.value,
        )
    if not isinstance(origin, Finite) or len(origin) > SMALL_TABLE:
        return given(quantity)

    def term(*values: Scalar) -> Node:
        powers = [
            Value(v) ** k if k > 1 else Value(v) for v, (_, k) in zip(values, monomial, strict=True)
        ]
        return Product(tuple(powers)) if powers[1:] else powers[0]

    law = joint_law([atom.variable for atom, _ in monomial])
    return equal(quantity, weighted_sum(law, term), quantity.value)


def _representatives(variables: list[Random]) -> tuple[list[Random], Prose]:
    """Those whose moments are worth showing, and a word about the others."""
    first, *others = variables
    if others and all(has_small_table(v) for v in variables):
        is_long = len(variables) > _FEW or outcome_count(first) > 2
        if is_long and all(joint_law([v]) == joint_law([first]) for v in others):
            rest = listing(others) if len(others) < _FEW else "The others"
            return [first], say(" {} {} the same law.", rest, "have" if others[1:] else "has")
    if len(variables) <= _FEW:
        return variables, Prose()
    return variables[: _FEW - 1], say(" The others go the same way.")


def finding_mean(quantity: Named[Scalar], variable: Named[Scalar], method: str | None) -> Steps:
    value = expanded(variable.value)
    if not isinstance(value, Random):
        yield step("Nothing random is left, and the mean of a constant is that constant.")
        yield equal(quantity, value)
        return
    terms = list(value.terms.items())
    if (
        len(terms) == 1
        and terms[0][1] == 1
        and is_polynomial(value)
        and len(sources_in(value)) == 1
        and method is None
    ):
        yield step(
            "Weight each value by its probability."
            if has_small_table(value)
            else "It follows from the law of {}.",
            listing(a.variable for a in atoms_in(value)),
        )
        line = _basic_mean(value)
        yield line._replace(first=quantity)
    elif (
        method == "outcomes"
        or not is_polynomial(value)
        or (method is None and not is_linear(value) and has_small_table(value))
    ):
        law = joint_law([value])
        yield step("List the values of {}, and weight each by its probability.", variable)
        if len(atoms_in(value)) <= _FEW and has_small_table(value):
            labels = [atom.variable for atom in atoms_in(value)]
            yield table_of([*labels, variable], joint_law([*labels, value]))
        yield equal(quantity, weighted_sum(law), quantity.value)
    else:
        yield from _by_linearity(quantity, value)


def finding_means(quantity: Named[Matrix], vector: Matrix) -> Steps:
    if (
        vector.size > 6
        or vector.width > 1
        or not all(map(is_polynomial, vector.entries))
        or not atoms_in(vector)
    ):
        yield step("Take the mean of each entry {}.", facts.LINEARITY)
        yield given(quantity)
    else:
        yield from _by_linearity(quantity, *vector.entries)


def _by_linearity(quantity: Named[Any], *values: Scalar) -> Steps:
    monomials = (m for value in values for m in terms_of(value) if m)
    factors = {m: [Random({part: exact.ONE}) for _, part in by_source(m)] for m in monomials}
    basics = list({next(iter(f.terms)): f for found in factors.values() for f in found}.values())
    shown, rest = _representatives(basics)
    verb = "Find" if is_finite(*values) else "Take"
    yield step("{} the means of the parts.{}", verb, rest)
    yield from map(_basic_mean, shown)
    if any(len(found) > 1 for found in factors.values()):
        yield step(
            "Means add {}, and those of independent factors multiply {}.",
            facts.LINEARITY,
            facts.INDEPENDENT_PRODUCT,
        )
    else:
        yield step("The mean of a sum is the sum of the means {}.", facts.LINEARITY)

    def expansion(value: Scalar) -> Node:
        terms = sorted(terms_of(value).items(), key=lambda term: bool(term[0]))
        return sum_of(scaled(c, product_of(map(mean_of, factors[m]))) if m else c for m, c in terms)

    formula = Vector(tuple(map(expansion, values)))
    yield equal(quantity, formula, with_values(formula), quantity.value)


def _basic_covariance(first: Random, second: Random) -> Steps:
    """The variance or covariance of coordinates."""
    quantity, sources = covariance_of(first, second), sources_in(first, second)
    if len(sources) > 1:
        yield equal(quantity, because(0, "they are independent {}", facts.INDEPENDENT_PRODUCT))
    elif isinstance(origin := sources[0], Binomial):
        formula = Value(origin.n) * origin.p * (1 - origin.p)
        yield equal(quantity, because(formula, "$n*p*(1 - p)$ {}", facts.BINOMIAL), quantity.value)
    elif has_small_table(first, second):
        yield from map(_basic_mean, [first, *[second] * (second is not first), first * second])
        yield _from_means(quantity, first, second)
    else:
        yield given(quantity)


def _from_means(quantity: Named[Scalar], first: Scalar, second: Scalar, labels: Any = None) -> Any:
    a, b = labels or (Value(first), Value(second))
    means = named(call("E", a), mean(first)), named(call("E", b), mean(second))
    written = (a**2 if first is second else a * b) if labels else Value(first * second)
    product = named(call("E", written), mean(first * second))
    formula = product - (means[0] ** 2 if first is second else means[0] * means[1])
    return equal(quantity, formula, with_values(formula), quantity.value)


def finding_covariance(
    quantity: Named[Scalar], first: Named[Scalar], second: Named[Scalar], method: str | None
) -> Steps:
    """The variance, where `first` is `second`."""
    a = expanded(first.value, means=not is_linear(first.value))
    b = a if second is first else expanded(second.value, means=not is_linear(second.value))
    if not (isinstance(a, Random) and isinstance(b, Random)):
        yield step("A constant does not vary.")
        yield equal(quantity, 0)
    elif is_linear(a) and is_linear(b) and method != "outcomes":
        yield from _by_bilinearity(quantity, a, b)
    elif is_finite(a, b) and (
        method == "outcomes"
        or has_small_table(a, b)
        or not is_polynomial(a)
        or not is_polynomial(b)
    ):
        labels = [first] if a is b else [first, second]
        law = joint_law([label.value for label in labels])
        yield step("List the outcomes, and weight each by its probability.")
        yield table_of(labels, law)
        for label in labels:
            marginal = joint_law([label.value])
            yield equal(
                named(call("E", label), mean(label.value)),
                weighted_sum(marginal),
                mean(label.value),
            )
        product = named(
            call("E", first**2 if a is b else first * second), mean(first.value * second.value)
        )
        term = (lambda x: Value(x) ** 2) if a is b else (lambda x, y: Value(x) * y)
        yield equal(product, weighted_sum(law, term), product.value)
        yield step(
            "Subtract the {} from the mean of the {}.",
            *(("square of the mean", "square") if a is b else ("product of the means", "product")),
        )
        yield _from_means(
            quantity, first.value, first.value if a is b else second.value, (first, second)
        )
    else:
        means = [named(call("E", v), mean(v.value)) for v in dict.fromkeys((first, second))]
        product = named(
            call("E", first**2 if a is b else first * second),
            quantity.value + means[0].value * means[-1].value,
        )
        yield step(
            "There are too many outcomes to list. Multiply out, and take means term by term {}: "
            "independent factors separate {}, which leaves only the moments of single variables."
            if is_finite(a, b) else
            "Multiply out, and take means term by term {}, from the moments of normal variables.",
            facts.LINEARITY, facts.INDEPENDENT_PRODUCT,
        )  # fmt: skip
        yield from map(given, [*means, product])
        formula = product - (means[0] ** 2 if a is b else means[0] * means[1])
        yield equal(quantity, formula, with_values(formula), quantity.value)


def _by_bilinearity(quantity: Named[Scalar], a: Random, b: Random) -> Steps:
    atoms = atoms_in(a, b)
    parts = [atom.variable for atom in atoms]
    x, y = (weights([value], atoms).entries for value in (a, b))
    if a.atom and b.atom:
        first = parts[atoms.index(a.atom)]
        second = parts[atoms.index(b.atom)]
        yield step("Use the law of {}.", listing(parts))
        *lines, last = _basic_covariance(first, second)
        yield from [*lines, last._replace(first=quantity)]  # type: ignore[union-attr, call-arg]
        return
    pairs = list(combinations(range(len(atoms)), 2)) if len(atoms) <= 200 else []
    is_few = len(atoms) <= 3
    crossed = [
        (i, j)
        for i, j in pairs
        if is_few
        or (
            atoms[i].source is atoms[j].source
            and atoms[i].source.pair(((atoms[i], 1),), ((atoms[j], 1),))
        )
    ]
    squares = [(x[i] * y[i], covariance_of(parts[i], parts[i])) for i in range(len(atoms))]
    if len(crossed) > 6 or (
        not pairs
        and len(atoms) > 1
        and exact.total(c * q.value for c, q in squares) != quantity.value
    ):
        yield from _by_matrices(quantity, a, b, atoms)
        return
    shown, rest = _representatives(parts)
    wanted = (
        say("the variance of {}", shown[0])
        if len(shown) == 1
        else say("the variances and covariances of the parts")
    )
    yield step(
        "{} {}.{}",
        "Find" if is_finite(a, b) else "Take",
        wanted,
        rest,
    )
    lines = [line for v in shown for line in _basic_covariance(v, v)]
    lines += [line for i, j in crossed for line in _basic_covariance(parts[i], parts[j])]
    yield from {source(line.first): line for line in lines}.values()
    cross = [(x[i] * y[j] + x[j] * y[i], covariance_of(parts[i], parts[j])) for i, j in crossed]
    dropped = " The other covariances are 0." * (
        len(crossed) < len(pairs) or not pairs and len(atoms) > 1
    )
    yield step(
        "Expand by bilinearity {}; constants drop out.{}",
        facts.BILINEARITY,
        dropped.replace("other ", "other " * bool(crossed)),
    )
    terms = [(c, q) for c, q in squares + cross if c != 0]
    sides: list[Any] = []
    if a is b and is_few and any(c != 1 for c in x):
        doubled = (
            2 * Value(x[i]) * x[j] * q for (i, j), (_, q) in zip(crossed, cross, strict=True)
        )
        sides.append(
            sum_of(
                [
                    *(
                        Value(c) ** 2 * q if c != 1 else q
                        for c, (_, q) in zip(x, squares, strict=True)
                    ),
                    *doubled,
                ]
            )
        )
    formula = _over_one_denominator(terms)
    is_repeated = len(terms) > _FEW and len({(c, q.value) for c, q in terms}) == 1
    filled = (
        len(terms) * with_values(combination(terms[:1])) if is_repeated else with_values(formula)
    )
    yield equal(quantity, *sides, formula, filled, quantity.value)


def _over_one_denominator(terms: list[tuple[Scalar, Named[Scalar]]]) -> Node:
    """81/100, 9/100 and 54/100, which are easier to add than their lowest terms."""
    if len(terms) > 6 or not all(isinstance(c, Fraction) and c.denominator > 1 for c, _ in terms):
        return combination(terms)
    common = lcm(*(c.denominator for c, _ in terms))
    products = ((c, spell(abs(c) * common) / spell(common) * q) for c, q in terms)
    return sum_of(product if c > 0 else -product for c, product in products)


def _by_matrices(quantity: Named[Scalar], a: Random, b: Random, atoms: list[Any]) -> Steps:
    x = named("a", weights([a], atoms).as_vector())
    y = x if b is a else named("b", weights([b], atoms).as_vector())
    V = named("V", atom_covariance(atoms))
    yield step(
        "Collect the weights on {}, and their covariance matrix {}.",
        listing(atom.variable for atom in atoms),
        facts.BILINEARITY,
    )
    yield from map(given, dict.fromkeys((x, y, V)))
    yield derive(quantity, x.T * V * y)


def covariance_entries(parts: list[Random]) -> Steps:
    """The variances and covariances of a few coordinates, each line once."""
    if len(parts) <= 3 and is_finite(*parts):
        pairs = [*((v, v) for v in parts), *combinations(parts, 2)]
        lines: Any = (line for pair in pairs for line in _basic_covariance(*pair))
        yield from {source(line.first): line for line in lines}.values()
