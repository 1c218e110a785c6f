"""The one layout pass, from a document to blocks. Every printer starts from its output."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import Any

from exactreg import exact
from exactreg.exact import Matrix, Record, Symbolic
from exactreg.notation import Name, Node, Value, node
from exactreg.render import boxes as b
from exactreg.render import document as d
from exactreg.render import equations
from exactreg.render.boxes import Box, row
from exactreg.render.breaking import Measure
from exactreg.render.document import Block, Document, Inline, Section
from exactreg.render.quoting import Memory
from exactreg.render.terminal_maths import draw
from exactreg.render.typeset import MOST_DIGITS, Typesetter
from exactreg.steps import (
    Answer,
    Aside,
    Chain,
    Derivation,
    Fact,
    Line,
    Prose,
    RowMove,
    Step,
    Table,
    chain,
    say,
)

DETAILS = ("answer", "steps", "full")
MOST_TABLE_ROWS = 60


class Layout:
    """`width` is in the units of `measure`: by default, characters of terminal text."""

    def __init__(
        self, detail: str, width: int, *, stacked: bool, measure: Measure = lambda x: draw(x).width
    ) -> None:
        self.detail, self.width, self.measure = detail, width, measure
        self.style = Typesetter(stacked=stacked)
        self.citations: dict[Fact, d.Citation] = {}
        self.listed = 0  # how many of the citations have been printed as notes
        self.memory = Memory()
        self.question = ""

    def document(self, document: Document) -> Iterator[Block]:
        if document.title:
            yield d.Heading((document.title,), 1)
        self.style.decimals = document.decimals
        yield from self.lines(document.opening, self.width)
        for section in document.sections:
            yield from self.section(section)
        yield from self.lines(document.closing, self.width)

    def section(self, section: Section) -> Iterator[Block]:
        derivation, self.question = section.derivation, section.id
        self.style.decimals = bool(derivation and derivation.decimals)
        title = self.inline(derivation.title) if derivation else ()
        number = f"Question {section.id}{'. ' * bool(title)}" if section.id else ""
        yield d.Heading((number, *title), 2)
        if section.text:
            yield d.Paragraph((section.text,), "question")
        yield from self.lines(section.remarks, self.width)
        if derivation:
            yield from self.derivation(derivation)
        if fresh := list(self.citations.values())[self.listed :]:
            self.listed += len(fresh)
            yield d.Notes(tuple((c, self.inline(say(c.fact.statement))) for c in fresh))

    def derivation(self, derivation: Derivation) -> Iterator[Block]:
        if self.detail != "answer":
            steps = self.memory.abridged(
                derivation.steps, self.question, fold=self.detail != "full"
            )
            yield from self.steps(steps, self.width)
            if derivation.provisos:
                note = say("These steps divide, so they hold {}.", provided(derivation.provisos))
                yield d.Paragraph(self.inline(note), "note")
            for sentence in derivation.conclusion:
                yield d.Paragraph(self.inline(sentence), "conclusion")
        yield self.answer(derivation.answer)
        if self.detail != "answer":
            yield d.Figures(derivation)

    def steps(self, steps: Sequence[Step], room: int) -> Iterator[Block]:
        if len(steps) == 1 and not steps[0].lines:
            yield d.Paragraph(self.inline(steps[0].sentence))
            return
        for number, step in enumerate(steps, 1):
            yield d.Numbered(
                number, self.inline(step.sentence), tuple(self.lines(step.lines, room - 4))
            )

    def lines(self, lines: Sequence[Line], room: int) -> Iterator[Block]:
        for kind, run in groupby(lines, type):
            group: list[Any] = list(run)
            if kind is Chain:
                chains = [equations.sides(each, self.style) for each in group]
                yield equations.display(chains, room, self.measure, self.inline)
            elif kind is RowMove:
                yield from (self.row_move(move, room) for move in group)
            elif kind is Table:
                yield from map(self.table, group)
            elif kind is Aside:
                yield from (self.aside(each, room) for each in group)
            else:
                yield from (d.Paragraph(self.inline(sentence)) for sentence in group)

    def aside(self, aside: Aside, room: int) -> Block:
        title, is_open = self.inline(aside.title), self.detail == "full"
        cited = self.citations
        if not is_open:  # what only a closed fold cites is not listed below the question
            self.citations = dict(cited)
        body = tuple(self.steps(aside.steps, room - 2))
        self.citations = cited
        return d.Fold(title, body, is_open)

    def row_move(self, move: RowMove, room: int) -> Block:
        matrix, names = equations.row_move(move, self.style)
        side = (
            row(b.Sign("→", "relation"), matrix) if move.operations else row(*[b.SPACE] * 3, matrix)
        )
        return equations.display([(row(), [(side, names)])], room, self.measure, self.inline)

    def inline(self, prose: Prose) -> Inline:
        style = replace(self.style, stacked=False, inline=True)
        parts: list[Any] = []
        for part in prose.parts:
            if isinstance(part, Fact):
                parts.append(
                    self.citations.setdefault(part, d.Citation(len(self.citations) + 1, part))
                )
            elif isinstance(part, Chain):
                first, rest = equations.sides(part, style)
                parts.append(row(first, *(side for side, _ in rest)))
            else:
                parts.append(part if isinstance(part, str) else _marked(part, style))
        return tuple(parts)

    def table(self, table: Table) -> d.Grid:
        style = replace(self.style, stacked=False, inline=True)

        def cell(entry: Any) -> Inline:
            if isinstance(entry, str | Prose):
                return self.inline(say("{}", entry))
            if table.rounded and exact.is_real(entry):
                return (_marked(Value(entry), replace(style, longest=0)),)
            if not (table.sized and exact.is_real(entry)):
                return (_marked(node(entry), style),)
            short = replace(style, longest=11)
            box = _marked(Value(entry), short)
            if short.is_long(entry) or not equations.is_hard_to_size(entry, short, 2):
                return (box,)
            return (row(box, equations.beside_it(entry, short)),)

        size, gap = len(table.rows), ["…"] * len(table.header)
        rows = table.rows if size <= MOST_TABLE_ROWS else [*table.rows[:5], gap, *table.rows[-2:]]
        numeric = (
            not all(isinstance(cells[j], str | Prose | Name) for cells in rows)
            for j in range(len(table.header))
        )
        cells = tuple(tuple(map(cell, entries)) for entries in rows)
        return d.Grid(tuple(map(cell, table.header)), cells, tuple(numeric))

    def answer(self, answer: Answer) -> Block:
        tail = (", ", *self.inline(provided(answer.provisos))) if answer.provisos else ()
        if answer.reason is not None:
            return d.Result(("undefined, because ", *self.inline(answer.reason), *tail, "."))
        body: Sequence[Block]
        if answer.shown:
            body = list(self.lines(answer.shown, self.width - 4))
        else:
            value = answer.value
            fields = value.fields.items() if isinstance(value, Record) else None
            labelled: list[tuple[Node | None, Any]] = [
                (Name(k, verbatim=True), _lying(v)) for k, v in fields or ()
            ]
            labelled = labelled or [
                (None if isinstance(value, bool | str) else answer.label, value)
            ]
            chains = [self.stated(label, each) for label, each in labelled]
            whole = row(chains[0][0], *(side for side, _ in chains[0][1]))
            if (
                not fields
                and len(draw(whole).lines) == 1
                and self.measure(whole) <= self.width - 10
            ):
                return d.Result((value, *tail) if isinstance(value, str) else (whole, *tail))
            body = [equations.display(chains, self.width - 4, self.measure, self.inline)]
        return d.Result(tail[1:], tuple(body))

    def stated(self, label: Node | None, value: Any) -> tuple[Box, list[equations.Side]]:
        """label = the exact value ≈ its decimal. One number is given whole, up to a line of it."""
        style = replace(self.style, longest=None if exact.is_scalar(value) else 24)
        if replace(style, longest=4 * MOST_DIGITS).is_long(value) and not isinstance(
            value, Fraction
        ):
            style.longest = 24
        box = style(Value(value))
        rest: list[Box] = [row(b.Sign("≈" if style.rounded else "=", "relation"), box)]
        if isinstance(value, Fraction) and (size := exact.length(value)) > MOST_DIGITS:
            rest[0] = row(rest[0], b.SPACE, b.Word(f"(about {size:,} digits)"))
        if not style.rounded and equations.is_hard_to_size(value, style, 2):
            rest.append(equations.beside_it(value, style))
        elif not style.rounded and isinstance(value, Matrix) and value.size <= 144:
            sized = (equations.is_hard_to_size(entry, style, 20) for entry in value.entries)
            if all(map(exact.is_real, value.entries)) and any(sized):
                setter = replace(style, longest=0)
                decimals = setter(Value(value))
                rest.append(row(b.Sign("≈" if setter.rounded else "=", "relation"), decimals))
        first = box if label is None else self.style(label)
        if first == box:
            first, rest = row(*[b.Sign("≈")] * style.rounded, box), rest[1:]
        return first, [(side, Prose()) for side in rest]


def _lying(value: Any) -> Any:
    """In a record, a vector is only a list."""
    return value.as_vector().T if isinstance(value, Matrix) and value.is_vector else value


def _marked(tree: Node, style: Typesetter) -> Box:
    """A tree on its own, with ≈ in front if any of it is rounded."""
    setter = replace(style, rounded=False)
    box = setter(tree)
    return row(b.Sign("≈"), box) if setter.rounded else box


def provided(factors: Sequence[Symbolic]) -> Prose:
    """Every proviso, however many."""
    return (
        say("provided " + " and ".join(["{}"] * len(factors)), *map(not_zero, factors))
        if factors
        else Prose()
    )


def not_zero(factor: Symbolic) -> Chain:
    """ρ ≠ 1 for the factor ρ − 1."""
    for name in factor.symbols:
        parts = exact.linear_parts(factor, [name])
        if parts and isinstance(slope := parts[1][0], Fraction):
            return chain(exact.symbol(name), "≠", -parts[0] / slope, status="definition")
    return chain(factor, "≠", 0, status="definition")
