"""Blocks as Markdown with LaTeX mathematics, for GitHub and for Jupyter."""

import re
from collections.abc import Iterable

from exactreg.render import document as d
from exactreg.render.boxes import Word
from exactreg.render.document import Block, Document, Inline
from exactreg.render.latex import WIDTH, aligned
from exactreg.render.latex_maths import latex
from exactreg.render.layout import Layout
from exactreg.render.terminal_maths import printable


def write(document: Document, detail: str) -> str:
    return _blocks(Layout(detail, WIDTH, stacked=True).document(document)) + "\n"


def _escaped(text: str) -> str:
    """Brackets become entities, because MathJax would read \\[ as the start of a formula."""
    text = re.sub(r"[&<>\[\]]", lambda match: f"&#{ord(match[0])};", printable(text))
    return re.sub(r"[\\`*_$|~]|(?<!&)#", r"\\\g<0>", text)


def _inline(text: Inline) -> str:
    line = "".join(
        f"[F{part.number}]"
        if isinstance(part, d.Citation)
        else _escaped(part)
        if isinstance(part, str)
        else f"${latex(part).strip()}$"
        for part in text
    ).strip()
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", line)  # not a list, nor a rule


def _note(text: Inline) -> str:
    words = (f"[F{p.number}]" if isinstance(p, d.Citation) else p for p in text)
    return r"\quad " + "".join(
        latex(Word(part) if isinstance(part, str) else part) for part in words
    )


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case d.Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case d.Paragraph(text, role):
            return "> " * (role == "question") + _inline(text)
        case d.Display(equations):
            return f"$$\n\\begin{{aligned}}\n{aligned(equations, _note)}\n\\end{{aligned}}\n$$"
        case d.Grid(header, rows, numeric):
            head, *body = (" | ".join(map(_inline, cells)) for cells in (header, *rows))
            rule = " | ".join("---:" if right else "---" for right in numeric)
            return "\n".join(f"| {line} |" for line in (head, rule, *body))
        case d.Numbered(number, text, body):
            return "\n\n".join(
                filter(None, [f"**{number}.** {_inline(text)}".strip(), _blocks(body)])
            )
        case d.Fold(title, body, True):
            lines = f"{_inline(title)}:\n\n{_blocks(body)}".splitlines()
            return "\n".join(f"> {line}".rstrip() for line in lines)
        case d.Result(text, body):
            return "\n\n".join(
                filter(None, [f"**Answer:** {_inline(text)}".strip(), _blocks(body)])
            )
        case d.Notes(facts):
            return "\n\n".join(_inline((citation, " ", *text)) for citation, text in facts)
    return ""
