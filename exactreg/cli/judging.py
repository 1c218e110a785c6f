"""The commands that judge: verify and check."""

import sys
from collections.abc import Callable
from pathlib import Path

import click

from exactreg import problems, render
from exactreg.cli.output import Output, output_options, progress, save
from exactreg.errors import InputError, at
from exactreg.grading import exports, marking, reports
from exactreg.grading.marking import Marking, Scheme
from exactreg.grading.practice import Practice
from exactreg.grading.verification import verification
from exactreg.problems import Problem
from exactreg.render.terminal_maths import printable


@click.command()
@click.argument("paths", metavar="FILE_OR_FOLDER...", nargs=-1, required=True, type=Path)
@output_options
def verify(paths: tuple[Path, ...], output: Output) -> None:
    """Judge every claim in some problem files, and list the errata."""
    with progress("Verifying"):
        found = verification(*paths)
    inputs = [*found.files, *(problem.data_file for problem in found.problems)]
    if found.problems and not (found.faults and output.file):
        if output.format == "json":
            output.deliver(exports.verification_json(found, output.detail), inputs)
        else:
            output.send(reports.verification_document(found, output.detail), inputs)
    for fault in found.faults:
        click.echo(f"Error: {fault}", err=True)
    sys.exit(2 if found.faults else 0 if found else 1)


def _settings(pairs: tuple[str, ...], option: str, example: str) -> dict[str, str]:
    listed = [pair.rpartition("=") for each in pairs for pair in each.split(",")]
    if not all(name and value for name, _, value in listed):
        raise InputError(f"{option} needs a name and a number", f"Write {option} {example}.")
    return {name.strip(): value for name, _, value in listed}


def _check_options(command: Callable[..., None]) -> Callable[..., None]:
    return output_options(command, csv=[".csv"], gradescope=[])


@click.command()
@click.argument("problem_file", metavar="FILE", type=Path)
@click.argument("answers", required=False, type=Path)
@click.option("--student-column", metavar="NAME", help="The column of names. Default: student.")
@click.option("--points", multiple=True, metavar="ID=N", help="A question's points; repeatable.")
@click.option("--credit", multiple=True, metavar="VERDICT=SHARE", help="As in truncated=0.5.")
@click.option("--only", metavar="ID,ID", default="", help="Mark only these questions.")
@click.option("--gradebook", type=Path, metavar="FILE.csv", help="Also save a gradebook.")
@click.option("--feedback", type=Path, metavar="FOLDER", help="Also save each student's feedback.")
@click.option(
    "--feedback-format",
    type=click.Choice([name for name in render.FORMATS if name != "json"], False),
    default="text",
    help="Default: text.",
)
@click.option(
    "--gradescope", type=Path, metavar="FILE", help="Also save Gradescope's results.json."
)
@click.option("--hints", is_flag=True, help="Keep the right answers out of the feedback.")
@click.option("--tries", type=click.IntRange(1), default=3, help="At the prompts. Default: 3.")
@_check_options
def check(
    problem_file: Path,
    answers: Path | None,
    student_column: str | None,
    points: tuple[str, ...],
    credit: tuple[str, ...],
    only: str,
    gradebook: Path | None,
    feedback: Path | None,
    feedback_format: str,
    gradescope: Path | None,
    hints: bool,
    tries: int,
    output: Output,
) -> None:
    """Judge a class's answers (CSV, xlsx) or a student's (TOML, text); with no ANSWERS, prompt."""
    if gradebook and gradebook.suffix.lower() not in (".csv", ".txt", ""):
        remedy = f"Call it {gradebook.stem}.csv, which any spreadsheet program opens."
        raise InputError(f"a gradebook is CSV, so it cannot be called {gradebook.name}", remedy)
    problem = problems.load(problem_file)
    scheme = Scheme.of(
        problem,
        _settings(points, "--points", "a=2"),
        _settings(credit, "--credit", "truncated=0.5"),
        [name.strip() for name in only.split(",") if name.strip()],
    )
    if answers is None:
        marks = _prompted(
            problem, scheme, tries, to_stderr=output.format != "text" and not output.file
        )
    else:
        with progress("Marking"):
            marks = marking.mark_file(problem, answers, scheme, student_column)
    if hints:
        marks = marks.with_hints_only()
    elif output.detail == "full":
        marks = marks.with_derivations()
    inputs = [problem_file, answers, problem.data_file]
    files: dict[Path, str | bytes] = {}
    if gradebook:
        files[gradebook] = exports.gradebook(marks)
    if gradescope:
        files[gradescope] = exports.gradescope(marks)
    if feedback:
        suffix = render.FORMATS[feedback_format][1][0]
        for name, student in zip(exports.file_names(marks), marks.students, strict=True):
            document = reports.student_document(student, marks)
            files[feedback / (name + suffix)] = render.write(document, feedback_format)
    _require_apart([*filter(None, [output.file]), *files], inputs)
    _save_all(files, feedback, inputs)
    _report(marks, output, inputs)


def _require_apart(outputs: list[Path], inputs: list[Path | None]) -> None:
    """Nothing is written if anything would be written over."""
    taken = {path.resolve() for path in inputs if path}
    for file in outputs:
        if file.resolve() in taken:
            raise InputError(f"{file} is in use, and would be overwritten", "Choose another name.")
        taken.add(file.resolve())


def _save_all(files: dict[Path, str | bytes], folder: Path | None, kept: list[Path | None]) -> None:
    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            with at(str(folder)):
                raise InputError(
                    f"it cannot be made ({error.strerror})", "Name a folder."
                ) from None
    for file, content in files.items():
        save(file, content, kept)


def _report(marks: Marking, output: Output, inputs: list[Path | None]) -> None:
    if output.format == "gradescope":
        output.deliver(exports.gradescope(marks), inputs)
    elif output.format == "json":
        output.deliver(exports.marking_json(marks), inputs)
    elif output.format == "csv":
        output.deliver(exports.gradebook(marks), inputs)
    else:
        output.send(reports.marking_document(marks), inputs)
    if output.file or output.format != "text":
        for note in marks.notes:
            click.echo(f"Note: {printable(note)}", err=True)


def _prompted(problem: Problem, scheme: Scheme, tries: int, *, to_stderr: bool) -> Marking:
    stream = sys.stderr if to_stderr else sys.stdout

    def tell(text: str, end: str = "\n") -> None:
        encoding = stream.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), end=end, file=stream, flush=True)

    def listen() -> str | None:
        """An answer goes on over further lines while a bracket is open."""
        answer = ""
        while not answer or sum(map(answer.count, "[⎡")) > sum(map(answer.count, "]⎦")):
            tell("... " if answer else "Your answer: ", end="")
            line = sys.stdin.readline()
            if not sys.stdin.isatty():
                tell(printable(line.strip()))
            if not line.strip():
                break
            answer += line
        return answer.strip() or None

    def show(document: render.Document) -> None:
        tell(render.write(document, "text").join(["\n", ""]))

    return Practice(problem, scheme, tries, show, lambda text: tell(printable(text)), listen).run(
        "you"
    )
