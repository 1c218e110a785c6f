"""What to quote from steps that an earlier question has already been through."""

from collections.abc import Iterator, Sequence
from typing import Any

from exactreg.notation import Node, quantities
from exactreg.render.boxes import Box
from exactreg.render.typeset import Typesetter
from exactreg.steps import Aside, Chain, Line, RowMove, Step, equal

_SCREEN = 50  # lines of a proof


def outcomes(steps: Sequence[Step], later: Sequence[Step]) -> list[Line]:
    """The last result and those that `later` steps use. Nothing, if repeating reads better."""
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


def routine(steps: Sequence[Step], fresh: Sequence[int]) -> tuple[list[int], list[Line]]:
    """The deepest lemmas of a long proof, to be folded away, and the results that the rest use."""
    used = {use for step in steps for use in step.uses or ()}
    shown = [i for i in fresh if steps[i].sentence not in used]
    while True:
        wanted = {use for i in shown for use in steps[i].uses or ()}
        deeper = [i for i in fresh if i not in shown and steps[i].sentence in wanted]
        lines = (line for i in shown + deeper for line in steps[i].lines if isinstance(line, Chain))
        if not deeper or sum(len(line.links) + 2 for line in lines) > _SCREEN:
            break
        shown += deeper
    folded = [i for i in fresh if i not in shown]
    return (folded, [x for i in deeper for x in _result(steps[i])]) if folded[1:] else ([], [])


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
