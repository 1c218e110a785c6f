"""What the kernel's values need from the floors above, which fill it in on import."""

from collections.abc import Callable
from typing import Any


class Hooks:
    display: Callable[[Any, str], str]  # a value as "text" or "latex"; filled by `render`
    read: Callable[[str], Any]  # the value of a text in the maths language; filled by `result`


hooks = Hooks()


class Displayed:
    """A value that prints as mathematics, and is typeset in Jupyter."""

    __slots__ = ()

    def __repr__(self) -> str:
        return hooks.display(self, "text")

    def _repr_latex_(self) -> str:
        return f"$\\displaystyle {hooks.display(self, 'latex')}$"


def text(value: Any) -> str:
    """A value inside a message: on one line, and abbreviated if it is long."""
    return hooks.display(value, "line")
