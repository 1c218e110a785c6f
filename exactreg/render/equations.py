"""Chains and row operations as aligned lines that fit the page."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from exactreg import exact
from exactreg.exact import Matrix
from exactreg.notation import Name, Node, Value, relation, scaled
from exactreg.notation.tree import Grid
from exactreg.render import boxes as b
from exactreg.render.boxes import Box, row
from exactreg.render.breaking import Measure, broken
from exactreg.render.document import Display, Equation, Inline
from exactreg.render.typeset import Typesetter
from exactreg.steps import Chain, Prose, RowMove, RowOperation

Side = tuple[Box, Prose]  # a side with its relation in front, and the reason for it
_ONE_LINE = 64  # a chain no wider than this stays on one line


def sides(chain: Chain, style: Typesetter) -> tuple[Box, list[Side]]:
    """A side that prints like the one before is dropped, and = turns to ≈ beside a rounded one."""
    setter = replace(style, rounded=False)
    first = previous = setter(chain.first)
    was_rounded, found = setter.rounded, list[Side]()
    for link in chain.links:
        setter = replace(style, rounded=False)
        box = setter(link.side)
        if link.relation != "=" or box != previous:
            inexact = link.relation == "=" and (setter.rounded or was_rounded)
            found.append(
                (row(b.Sign("≈" if inexact else link.relation, "relation"), box), link.why)
            )
        previous, was_rounded = box, setter.rounded
    last = chain.links[-1] if chain.links else None
    if found and last and last.relation == "=" and not was_rounded and not style.inline:
        if isinstance(last.side, Value) and is_hard_to_size(last.side.value, style, 100):
            found[-1] = row(found[-1][0], beside_it(last.side.value, style)), found[-1][1]
    return first, found


def is_hard_to_size(value: Any, style: Typesetter, denominator: int) -> bool:
    """Whether a decimal beside it helps: for a root, or a fraction with a large denominator."""
    if isinstance(value, Fraction):
        return value.denominator >= denominator and not (style.decimals and style.is_decimal(value))
    return exact.is_real(value) and not isinstance(value, exact.Approx)


def beside_it(value: Any, style: Typesetter) -> Box:
    """≈ 0.9857, or = 0.625 where the decimal is exact."""
    setter = replace(style, rounded=False)
    box = setter.decimal(value, 4 if exact.compare(value * value, 1) < 0 else 6)[0]
    return row(b.Sign("≈" if setter.rounded else "=", "relation"), box)


def display(
    chains: Sequence[tuple[Box, list[Side]]],
    room: int,
    measure: Measure,
    inline: Callable[[Prose], Inline],
) -> Display:
    indent = max(
        (w for first, rest in chains if rest and (w := measure(first)) <= room // 3), default=2
    )
    lines: list[Equation] = []

    def add(left: Box | None, right: Box, note: Inline = ()) -> None:
        parts = broken(right, room - indent - 3, measure)
        for i, part in enumerate(parts):
            continued = row(*[b.SPACE] * 3, part) if i else part
            lines.append(Equation(None if i else left, continued, note * (i == len(parts) - 1)))

    for first, rest in chains:
        whole = row(*(box for box, _ in rest))
        left: Box | None = first
        if not any(why.parts for _, why in rest) and measure(row(first, whole)) <= min(
            room - indent, _ONE_LINE
        ):
            rest = [(whole, Prose())]
            if measure(first) > indent:
                add(None, row(first, whole))
                continue
        if measure(first) > indent or not rest:
            add(None, first)
            left = None
        for box, why in rest:
            add(left, box, inline(why))
            left = None
    return Display(tuple(lines))


def tableau(matrix: Matrix, bar: int | None, style: Typesetter) -> Box:
    return style(Grid(tuple(tuple(map(Value, cells)) for cells in matrix.rows), bar))


def row_move(move: RowMove, style: Typesetter) -> tuple[Box, Prose]:
    """The matrix that the operations give, and their names."""
    parts: list[Any] = [x for operation in move.operations for x in (", ", _named(operation))]
    return tableau(move.after, move.bar, style), Prose(tuple(parts[1:]))


def _named(operation: RowOperation) -> Node:
    target, source = (Name(f"R{i + 1}") for i in (operation.target, operation.source))
    if operation.kind == "swap":
        return relation(target, "↔", source)
    if operation.kind == "add":
        return relation(target, "←", target + scaled(operation.factor, source))
    with exact.provisos.recording(keep=False):
        divisor = 1 / operation.factor
    by_division = getattr(divisor, "denominator", None) == 1 and exact.sign(divisor) != -1
    return relation(
        target, "←", target / divisor if by_division else scaled(operation.factor, target)
    )
