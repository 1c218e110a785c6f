"""The files that are made from the code. Run this to rewrite them; a test keeps them current."""

import inspect
import re
from pathlib import Path

from exactreg import limits, problems, render

ROOT = Path(__file__).parent.parent


def asks_page():
    topics = {}
    for ask in problems.ASKS.values():
        summary = " ".join(inspect.getdoc(ask).split()).replace("|", "\\|")
        for parameter in ask.parameters.values():
            if choices := re.search(r"Literal\[('.*?)\]", str(parameter.annotation)):
                summary += f" `{parameter.name}`: {choices[1].replace(chr(39), '`')}."
        topics.setdefault(ask.topic, []).append(f"| `{ask.usage}` | {summary} |")
    tables = (
        f"## {topic}\n\n| Ask | Gives |\n|---|---|\n" + "\n".join(rows)
        for topic, rows in topics.items()
    )
    opening = (
        "# Asks\n\nArguments in square brackets are optional. A test gives a record of "
        "`statistic`, "
        "`df` and `p`. The\n[reference](reference.md) says how to write values, models, functions "
        "`f` "
        "and equations."
    )
    return "\n\n".join([opening, *tables]) + "\n"


def reference_page():
    found = (limit for limit in vars(limits).values() if isinstance(limit, limits.Limit))
    table = "| Most | |\n|---:|---|\n" + "".join(f"| {x.most:,} | {x.what} |\n" for x in found)
    text = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    return re.sub(r"(?<=<!-- limits -->\n).*(?=<!-- /limits -->)", table, text, flags=re.DOTALL)


def example_page(file):
    return lambda: render.write(problems.solution_sheet(problems.load(file)), "markdown")


PAGES = {
    "docs/asks.md": asks_page,
    "docs/reference.md": reference_page,
    **{
        f"worked_examples/{file.stem}.md": example_page(file)
        for file in sorted(ROOT.glob("worked_examples/*.toml"))
    },
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (ROOT / name).write_text(page(), encoding="utf-8", newline="\n")
