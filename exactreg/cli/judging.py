"""The commands that judge: verify and check."""

import sys
from pathlib import Path

import click

from exactreg import grading, problems


@click.command()
@click.argument("paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=Path)
def verify(paths: tuple[Path, ...]) -> None:
    """Judge every claim in some problem files."""
    failed = False
    for file in (f for p in paths for f in (sorted(p.rglob("*.toml")) if p.is_dir() else [p])):
        problem = problems.load(file)
        for question in (q for q in problem.questions if q.claim is not None):
            digits = question.digits or problem.digits
            found = grading.check(problem.answer(question), question.claim, digits=digits)
            failed |= not found.passes
            note = "" if found.passes else f" {question.ask}, {question.claim}: {found.feedback}"
            click.echo(f"{file}, question {question.id}: {found.verdict}{note}")
    sys.exit(failed)


@click.command()
def check() -> None:
    """Judge a student's or a class's answers."""
    raise click.ClickException("not written yet")
