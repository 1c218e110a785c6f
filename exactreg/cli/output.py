"""Where a command's output goes, and in what form."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from threading import Timer
from typing import Any, NamedTuple

import click

from exactreg import render
from exactreg.errors import InputError, at

_WIDEST, _NARROWEST, _PIPED = 100, 30, 88  # columns of text
_PATIENCE = 1.0  # seconds of work before progress is shown


class Output(NamedTuple):
    format: str
    file: Path | None
    detail: str

    def send(self, document: render.Document, inputs: Iterable[Path | None] = ()) -> None:
        """Print the document, or save it anywhere but over one of the `inputs`."""
        options = _for_the_screen() if self.format == "text" and not self.file else {}
        self.deliver(render.write(document, self.format, self.detail, **options), inputs)

    def deliver(self, content: str | bytes, inputs: Iterable[Path | None] = ()) -> None:
        if self.file:
            save(self.file, content, inputs)
        elif self.format == "text" and isinstance(content, str):
            encoding = sys.stdout.encoding or "utf-8"
            click.echo(content.encode(encoding, "replace").decode(encoding), nl=False)
        else:
            click.echo(_encoded(content), nl=False)


def output_options(command: Callable[..., None], **more: list[str]) -> Callable[..., None]:
    """Give a command `--format`, `-o` and `--detail`, and hand them to it as `output`.

    `more` are formats of the command's own, each with its suffixes.
    """
    formats = {name: suffixes for name, (_, suffixes) in render.FORMATS.items()} | more

    @click.option("--format", type=click.Choice(list(formats), False), help="Default: text.")
    @click.option(
        "-o", "--output", "file", type=Path, help="Save to this file; its suffix picks the format."
    )
    @click.option(
        "--detail",
        type=click.Choice(render.DETAILS, False),
        default="steps",
        help="Default: steps.",
    )
    @wraps(command)
    def with_output(format: str | None, file: Path | None, detail: str, **rest: Any) -> None:
        if format == "pdf" and not file and sys.stdout.isatty():
            raise InputError("a PDF cannot be shown in a terminal", "Add -o FILE.pdf.")
        command(output=Output(format or _format_of(file, formats), file, detail), **rest)

    return with_output


def _format_of(file: Path | None, formats: dict[str, list[str]]) -> str:
    by_suffix = {suffix: name for name, suffixes in formats.items() for suffix in suffixes}
    if file is None or file.suffix.lower() in by_suffix:
        return by_suffix[file.suffix.lower()] if file else "text"
    raise InputError(
        f"the name {file} does not say which format to write",
        f"End it in one of {', '.join(by_suffix)}, or add --format.",
    )


def save(file: Path, content: str | bytes, inputs: Iterable[Path | None] = ()) -> None:
    """The file is written whole or not at all."""
    with at(str(file)):
        try:
            if file.exists() and any(
                path and path.exists() and file.samefile(path) for path in inputs
            ):
                raise InputError(
                    "this is an input, and would be overwritten", "Choose another name."
                )
            if (
                file.exists() and not file.is_file()
            ):  # such as /dev/stdout, which must stay as it is
                file.write_bytes(_encoded(content))
                return
            target = file.resolve()
            draft = target.with_name(f".exactreg-{os.getpid()}.part")
            try:
                draft.write_bytes(_encoded(content))
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(
                f"it cannot be written ({error.strerror})", "Check its folder."
            ) from None


def _encoded(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode("utf-8", "replace")


def _for_the_screen() -> dict[str, Any]:
    is_terminal = sys.stdout.isatty()
    columns = shutil.get_terminal_size((_PIPED, 0)).columns
    return {
        "width": max(_NARROWEST, min(columns, _WIDEST)),
        "colour": is_terminal
        and not os.environ.get("NO_COLOR")
        and os.environ.get("TERM") != "dumb",
        "ascii": not (sys.stdout.encoding or "").lower().startswith("utf"),
    }


@contextmanager
def progress(activity: str) -> Iterator[None]:
    """On a terminal, show a spinner and the time taken once the work inside has run for a while."""
    if not sys.stderr.isatty():
        yield
        return
    shown: list[Any] = []

    def show() -> None:
        from rich.console import Console
        from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

        columns = (
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            TimeElapsedColumn(),
        )
        shown.append(Progress(*columns, console=Console(stderr=True), transient=True))
        shown[0].add_task(f"{activity} (Ctrl-C stops it)")
        shown[0].start()
        shown[0].console.show_cursor()  # Ctrl-C leaves no chance to bring it back

    timer = Timer(_PATIENCE, show)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()
        for display in shown:
            display.stop()
