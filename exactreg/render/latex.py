"""Blocks as a LaTeX document."""

from collections.abc import Callable, Iterable

from exactreg.notation.letters import SUBSCRIPTS, SUPERSCRIPTS
from exactreg.render import document as d
from exactreg.render.document import Block, Document, Inline
from exactreg.render.latex_maths import SIGNS, latex
from exactreg.render.layout import Layout
from exactreg.render.terminal_maths import printable

WIDTH = 76  # characters of terminal text that fit across the page
_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{amsmath,amssymb,iftex,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
%s\fi
\usepackage{lmodern}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\allowdisplaybreaks
\sloppy
\begin{document}
"""
_ESCAPES = str.maketrans(
    {c: "\\" + c for c in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {sign: f"${code.strip()}$" for sign, code in SIGNS.items()}
    | {low: f"$_{plain}$" for plain, low in SUBSCRIPTS.items()}
    | {high: f"$^{{{SIGNS.get(plain, plain)}}}$" for plain, high in SUPERSCRIPTS.items()}
)
_IN_THE_FONT = "–—‘’“”€œŒšŠžŽčČřŘěĚłŁńŃśŚźŹżŻąĄęĘőŐűŰğĞışŞ"


def write(document: Document, detail: str) -> str:
    body = _blocks(Layout(detail, WIDTH, stacked=True).document(document))
    # pdfTeX stops at a character that it has no glyph for, so those print as their code points.
    unknown = sorted({ord(c) for c in body if c > "\xff" and c not in _IN_THE_FONT})
    declared = "".join(
        f"  \\DeclareUnicodeCharacter{{{c:04X}}}{{\\mbox{{[U+{c:04X}]}}}}\n" for c in unknown
    )
    return _PREAMBLE % declared + body + "\n\\end{document}\n"


def aligned(equations: Iterable[d.Equation], note: Callable[[Inline], str]) -> str:
    """The rows of an `aligned` environment."""
    return " \\\\\n".join(
        f"{{{latex(left) if left else ''}}} &{{}}{latex(right)}"
        + (f" && {note(why)}" if why else "")
        for left, right, why in equations
    )


def _inline(text: Inline) -> str:
    return "".join(
        f"{{[F{part.number}]}}"
        if isinstance(part, d.Citation)
        else printable(part).translate(_ESCAPES)
        if isinstance(part, str)
        else f"${latex(part)}$"
        for part in text
    )


def _note(text: Inline) -> str:
    return f"\\parbox[c]{{4.5cm}}{{\\raggedright\\footnotesize {_inline(text)}}}"


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks))).replace(
        "\n\n\\begin{align*}", "\n\\begin{align*}"
    )


def _block(block: Block) -> str:
    match block:
        case d.Heading(text, level):
            return f"\\{'sub' * (level - 1)}section*{{{_inline(text)}}}"
        case d.Paragraph(text, role):
            return f"{{\\itshape {_inline(text)}}}" if role == "question" else _inline(text)
        case d.Display(equations):
            return f"\\begin{{align*}}\n{aligned(equations, _note)}\n\\end{{align*}}"
        case d.Grid(header, rows, numeric):
            long = [any(len(_inline(cells[j])) > 60 for cells in rows) for j in range(len(numeric))]
            columns = "".join(
                "r" if n else "p{6cm}" if w else "l" for n, w in zip(numeric, long, strict=True)
            )
            head, *body = (" & ".join(map(_inline, cells)) + r" \\" for cells in (header, *rows))
            lines = [f"{{\\small\\begin{{longtable}}{{{columns}}}", head + r" \hline", *body]
            return "\n".join([*lines, r"\end{longtable}}"])
        case d.Numbered(number, text, body):
            return _blocks([d.Paragraph((f"{number}. ", *text)), *body])
        case d.Fold(title, body, True):
            return f"\\textit{{{_inline(title)}:}}\n\n{{\\small\n{_blocks(body)}\n\\par}}"
        case d.Result(text, body):
            return f"\\textbf{{Answer:}} {_inline(text)}\n{_blocks(body)}"
        case d.Notes(facts):
            notes = "\\par\n".join(_inline((citation, " ", *text)) for citation, text in facts)
            return f"{{\\footnotesize {notes}\\par}}"
    return ""
