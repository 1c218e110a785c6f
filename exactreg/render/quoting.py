"""What to quote from steps that an earlier question has already been through."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactreg.notation import Node, quantities
from exactreg.render.boxes import Box
from exactreg.render.typeset import Typesetter
from exactreg.steps import Aside, Chain, Line, RowMove, Step, equal


def outcomes(steps: Sequence[Step], later: Sequence[Step]) -> list[Line]:
    """The last result and those that `later` steps use. None, if repeating the steps reads better."""
    lines = [line for step in steps for line in step.lines]
    is_short = len(lines) <= 2 and not any(isinstance(line, Aside) for line in lines)
    results = [line for line in lines if isinstance(line, RowMove) or _is_equation(line)]
    if is_short or not results or (later and not steps[-1].lines):
        return []
    used = {_label(part) for tree in _trees(tuple(later)) for part in quantities(tree)}
    needed = [line for line in results if isinstance(line, Chain) and _label(line.first) in used]
    return list(map(_without_working, needed or results[-1:]))


def lemmas(steps: Sequence[Step], origins: Sequence[str | None]) -> dict[int, list[Line]]:
    """For each step of a proof that was made before: its result, if anything new rests on it."""
    used = {use for step in steps for use in step.uses or ()}
    fresh = (step for step, origin in zip(steps, origins, strict=True) if origin is None)
    needed = {use for step in fresh for use in step.uses or ()}
    return {
        i: _result(step) if step.sentence in needed or step.sentence not in used else []
        for i, (step, origin) in enumerate(zip(steps, origins, strict=True))
        if origin is not None and step.uses is not None
    }


def _result(step: Step) -> list[Line]:
    return [_without_working(line) for line in step.lines if _is_equation(line)] or [step.sentence]


def _is_equation(line: Line) -> bool:
    return isinstance(line, Chain) and {link.relation for link in line.links} == {"="}


def _without_working(line: Any) -> Line:
    if isinstance(line, RowMove):
        return line._replace(operations=())
    return equal(line.first, line.links[-1].side, status=line.status)


def _label(tree: Node) -> Box:
    return Typesetter(inline=True)(tree)


def _trees(part: Any) -> Iterator[Node]:
    if isinstance(part, Node):
        yield part
    elif isinstance(part, tuple) and not isinstance(part, Aside | RowMove):
        for inner in part:
            yield from _trees(inner)
