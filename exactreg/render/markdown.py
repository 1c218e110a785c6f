"""Blocks as Markdown with LaTeX mathematics, for GitHub and for Jupyter."""

import re
from collections.abc import Iterable

from exactreg.render import document as d
from exactreg.render import paper
from exactreg.render.boxes import Box, Word, row
from exactreg.render.document import Block, Document, Inline
from exactreg.render.latex_maths import latex
from exactreg.render.terminal_maths import printable


def write(document: Document, detail: str) -> str:
    return _blocks(paper.layout(detail).document(document)) + "\n"


def _escaped(text: str) -> str:
    """Brackets become entities, because MathJax would read \\[ as the start of a formula."""
    text = re.sub(r"[&<>\[\]]", lambda match: f"&#{ord(match[0])};", printable(text))
    text = re.sub(r"[\\`*_$|~]|(?<!&)#", r"\\\g<0>", text)
    return text.replace(r"\$", r"<span>\$</span>")  # MathJax pairs no dollars across a tag


def _maths(box: Box) -> str:
    """GitHub reads Markdown first, which eats a backslash before a sign and pairs underscores."""
    source = re.sub(r"\\\\(\[\w+\])?", r"\\cr", latex(box)).replace(r"\,", r"\thinspace")
    return re.sub(r"(?<=\W)_\{", "_ {", source).strip()


def _inline(text: Inline) -> str:
    line = "".join(
        f"[F{part.number}]"
        if isinstance(part, d.Citation)
        else _escaped(part)
        if isinstance(part, str)
        else f"${_maths(part)}$"
        for part in text
    ).strip()
    return re.sub(r"^(\d+(?=[.)] )|(?=[-+=]))", r"\1\\", line)  # not a list, nor a rule


def _equation(equation: d.Equation) -> str:
    left, right, reason = equation
    words = (f"[F{part.number}]" if isinstance(part, d.Citation) else part for part in reason)
    why = _maths(row(*(Word(part) if isinstance(part, str) else part for part in words)))
    line = f"{{{_maths(left) if left else ''}}} &{{}} {_maths(right)}"
    return f"{line} && {why}" if reason else line


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block) -> str:
    match block:
        case d.Heading(text, level):
            return f"{'#' * level} {_inline(text)}"
        case d.Paragraph(text, role):
            return "> " * (role == "question") + _inline(text)
        case d.Display(equations):
            rows = " \\cr\n".join(map(_equation, equations))
            return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"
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
