"""Writing chains of relations: the formula, the numbers put in, the simplification."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exactreg.exact import Matrix, is_scalar
from exactreg.notation import (
    Named,
    Node,
    Value,
    evaluate,
    maths,
    node,
    quantities,
    rebuilt,
    spell,
    sum_of,
)
from exactreg.notation import tree as t
from exactreg.steps.derivation import Chain, Link, Prose, Status, say

PRINTED_SIDE = 6  # the most rows or columns of a matrix whose entries are put into a formula
PRINTED_TERMS = 10  # the most terms of an inner product that are written out
CHECKED_ENTRIES = 3_000  # past this, a matrix is neither printed nor multiplied again to check it


class Because(NamedTuple):
    side: Any
    why: Prose


def because(side: Any, template: str, *arguments: Any) -> Because:
    """A side of a chain, with the reason for the link that leads to it."""
    return Because(side, say(template, *arguments))


def chain(
    first: Any, *rest: Any, status: Status = "checked", instances: Sequence[Mapping[str, Any]] = ()
) -> Chain:
    """`chain(a, "=", b, "≠", 0)`. A side is a tree or a value."""
    links = (
        Link(relation, node(side.side), side.why)
        if isinstance(side, Because)
        else Link(relation, node(side))
        for relation, side in zip(rest[::2], rest[1::2], strict=True)
    )
    return Chain(node(first), tuple(links), status, instances)


def equal(first: Any, *rest: Any, status: Status = "checked") -> Chain:
    return chain(first, *(part for side in rest for part in ("=", side)), status=status)


def cited(statement: str) -> Chain:
    """A general relation that is quoted, such as "E(Y) = X beta"; it has no numbers to check."""
    tree = maths(statement)
    assert isinstance(tree, t.Relation)
    return Chain(tree.sides[0], tuple(map(Link, tree.operators, tree.sides[1:])), "cited")


def given(quantity: Named[Any]) -> Chain:
    """name = value."""
    return equal(quantity, Value(quantity.value), status="definition")


def derive(quantity: Named[Any], formula: Node | None = None) -> Chain:
    """name = formula = the numbers put in = the parts worked out = value.

    `formula` is the quantity's own unless another route is given. One over data too large to
    print is only quoted.
    """
    formula = formula or quantity.formula
    assert formula is not None
    inputs = [part for part in t.walk(formula) if isinstance(part, Named | Value)]
    if any(
        getattr(x, "large", False) or _entries(x.value) > CHECKED_ENTRIES
        for x in (*inputs, Value(quantity.value))
    ):
        return equal(quantity, formula, quantity.value, status="definition")
    return equal(quantity, formula, *worked(formula), quantity.value)


def worked(formula: Node) -> list[Node]:
    """The formula with its numbers put in, and then with each of its operands worked out."""
    written = _inner_products(formula)
    if not all(_fits(part.value) for part in quantities(written)):
        return []
    filled = with_values(written)
    operands = rebuilt(filled, _worked_out)
    small = all(_fits(part.value) for part in t.walk(operands) if isinstance(part, Value))
    return [filled, operands] if small else [filled]


def with_values(tree: Node) -> Node:
    return Value(tree.value) if isinstance(tree, Named) else rebuilt(tree, with_values)


def _worked_out(tree: Node) -> Node:
    if isinstance(tree, t.Negative):
        return t.Negative(_worked_out(tree.operand))
    return tree if isinstance(tree, t.Transpose | t.Number) else Value(evaluate(tree))


def _inner_products(tree: Node) -> Node:
    """The tree with each short uᵀv written as a sum of products."""
    match tree:
        case t.Product((t.Transpose(Named() as u), Named() as v)) if _is_short(u) and _is_short(v):
            pairs = zip(u.value.entries, v.value.entries, strict=True)
            return sum_of(Value(a) ** 2 if u is v else Value(a) * Value(b) for a, b in pairs)
    return rebuilt(tree, _inner_products)


def _is_short(vector: Named[Any]) -> bool:
    value = vector.value
    return isinstance(value, Matrix) and value.width == 1 and value.height <= PRINTED_TERMS


def _entries(value: Any) -> int:
    return value.size if isinstance(value, Matrix) else 1


def _fits(value: Any) -> bool:
    if not isinstance(value, Matrix):
        return is_scalar(value)
    return max(value.shape) <= PRINTED_SIDE and is_simple(value)


def is_simple(matrix: Matrix) -> bool:
    """Whether each entry is short enough to be read inside a product of matrices."""
    entries = () if matrix.is_rational else matrix.entries
    return all(sum(not part.branches for part in t.walk(spell(e))) <= 4 for e in entries)
