"""The table of asks. An ask's module is imported when it is first asked, to keep start-up short."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from exactreg.result.ask import Ask


class AskTable(Mapping[str, "Ask"]):
    """`problems` says where each ask lives, and how to load what higher floors add to them."""

    load_overloads: Callable[[], object]
    load_pictures: Callable[[], object]

    def __init__(self) -> None:
        self.homes: dict[str, str] = {}
        self.defined: dict[str, Ask] = {}

    def __getitem__(self, name: str) -> "Ask":
        if name not in self.defined:
            import_module(self.homes[name])
        return self.defined[name]

    def __contains__(self, name: object) -> bool:
        return name in self.homes

    def __iter__(self) -> Iterator[str]:
        return iter(self.homes)

    def __len__(self) -> int:
        return len(self.homes)


ASKS = AskTable()
