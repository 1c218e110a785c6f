"""The worked examples, which ship inside the wheel and stand beside the package in a checkout."""

from pathlib import Path

from exactreg.errors import InputError, nearest

_PACKAGE = Path(__file__).parent.parent


def examples() -> dict[str, Path]:
    files = (
        file for home in (_PACKAGE.parent, _PACKAGE) for file in home.glob("worked_examples/*.toml")
    )
    return {file.stem: file for file in sorted(files, key=lambda file: file.stem)}


def example(name: str) -> Path:
    found = examples()
    if (stem := name.removesuffix(".toml")) not in found:
        raise InputError(f"there is no example called {name}", nearest(name, found))
    return found[stem]
