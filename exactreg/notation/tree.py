"""Unevaluated mathematics. What is read, evaluated, checked and printed is one of these trees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, ClassVar, Generic, TypeVar

from exactreg.errors import Span
from exactreg.exact import Once

T = TypeVar("T")


@dataclass(frozen=True)
class Node:
    """Python's operators build larger trees; any other operand becomes a `Value`."""

    span: Span | None = field(default=None, kw_only=True, compare=False, repr=False)
    branches: ClassVar[tuple[str, ...]] = ()  # the fields that hold subtrees

    def __add__(self, other: Any) -> "Node":
        return Sum((*(self.terms if isinstance(self, Sum) else [self]), node(other)))

    def __radd__(self, other: Any) -> "Node":
        return node(other) + self

    def __neg__(self) -> "Node":
        return Negative(self)

    def __sub__(self, other: Any) -> "Node":
        return self + -node(other)

    def __rsub__(self, other: Any) -> "Node":
        return node(other) - self

    def __mul__(self, other: Any) -> "Node":
        return Product((*(self.factors if isinstance(self, Product) else [self]), node(other)))

    def __rmul__(self, other: Any) -> "Node":
        return node(other) * self

    def __truediv__(self, other: Any) -> "Node":
        return Quotient(self, node(other))

    def __rtruediv__(self, other: Any) -> "Node":
        return node(other) / self

    def __pow__(self, other: Any) -> "Node":
        return Power(self, node(other))

    @property
    def T(self) -> "Node":
        return Transpose(self)


@dataclass(frozen=True)
class Number(Node):
    """A rational that is not negative, and its text if somebody typed it."""

    value: Fraction
    typed: str = field(default="", compare=False)


@dataclass(frozen=True)
class Name(Node):
    """`beta1` prints as β₁, `h_55` as h₅₅. A `verbatim` name, such as a column's, prints as is."""

    text: str
    verbatim: bool = False


class Symbol(Name):
    """The name of a symbol inside a value. The coefficients `b1`, `b2`, … print as β."""


@dataclass(frozen=True)
class Text(Node):
    text: str


@dataclass(frozen=True)
class Value(Node):
    """A computed value, printed as `spell` writes it. `plain` pulls out no common factor."""

    value: Any
    plain: bool = False


@dataclass(frozen=True)
class Sum(Node):
    terms: tuple[Node, ...]
    branches = ("terms",)


@dataclass(frozen=True)
class Negative(Node):
    operand: Node
    branches = ("operand",)


@dataclass(frozen=True)
class Product(Node):
    """`dotted` factors are never run together, so a·b cannot be taken for the name ab."""

    factors: tuple[Node, ...]
    dotted: bool = field(default=False, compare=False)
    branches = ("factors",)


@dataclass(frozen=True)
class Quotient(Node):
    top: Node
    bottom: Node
    branches = ("top", "bottom")


@dataclass(frozen=True)
class Power(Node):
    base: Node
    exponent: Node
    branches = ("base", "exponent")


@dataclass(frozen=True)
class Transpose(Node):
    operand: Node
    branches = ("operand",)


@dataclass(frozen=True)
class Call(Node):
    """`function`, if given, evaluates it; otherwise the name is one of the evaluator's own."""

    name: str
    arguments: tuple[Node, ...]
    function: Callable[..., Any] | None = field(default=None, compare=False, repr=False)
    branches = ("arguments",)


@dataclass(frozen=True)
class Index(Node):
    """Counts from 1."""

    operand: Node
    indices: tuple[Node, ...]
    branches = ("operand", "indices")


@dataclass(frozen=True)
class Field(Node):
    """`record.name`, or with arguments `model.name(…)`."""

    operand: Node
    name: str
    arguments: tuple[Node, ...] | None = None
    branches = ("operand", "arguments")


@dataclass(frozen=True)
class Vector(Node):
    """A column, written (1, 2). In `square` brackets, its entries may turn out to be blocks."""

    entries: tuple[Node, ...]
    square: bool = field(default=False, compare=False)
    branches = ("entries",)


@dataclass(frozen=True)
class Grid(Node):
    """Entries or blocks, written [1 2; 3 4]. `bar` draws a line before that column."""

    rows: tuple[tuple[Node, ...], ...]
    bar: int | None = None
    branches = ("rows",)


@dataclass(frozen=True)
class Braces(Node):
    """`span{…}`, or a set listed as `{…}`."""

    members: tuple[Node, ...]
    spanned: bool = False
    branches = ("members",)


@dataclass(frozen=True)
class Relation(Node):
    """Sides joined by = ≠ < ≤ > ≥ ∈ ∉ ~, or by `and`, `or` and the conditioning bar."""

    sides: tuple[Node, ...]
    operators: tuple[str, ...]
    branches = ("sides",)


@dataclass(frozen=True, eq=False)
class Named(Node, Generic[T]):
    """A named quantity: it prints as its label and evaluates to its value, found on first use.

    `formula` defines it from other quantities. `large` says that it is too big to print or to
    check, without computing it. `source` is the Result whose answer it is, if any.
    """

    label: Node
    compute: Once[T]
    formula: Node | None = None
    large: bool = False
    source: Any = field(default=None, repr=False)

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def value(self) -> T:
        return self.compute()


def node(value: Any) -> Node:
    if isinstance(value, Node):
        return value
    return Value(Fraction(value) if type(value) is int else value)


def rebuilt(tree: Node, change: Callable[[Node], Node]) -> Node:
    """The tree with `change` applied to each of its immediate subtrees."""

    def each(part: Any) -> Any:
        return tuple(map(each, part)) if isinstance(part, tuple) else part and change(part)

    if not tree.branches:
        return tree
    return replace(tree, **{name: each(getattr(tree, name)) for name in tree.branches})


def walk(tree: Node) -> Iterator[Node]:
    """The tree and all its subtrees, left to right. A named quantity is a leaf."""
    pending: list[Any] = [tree]
    while pending:
        part = pending.pop()
        if isinstance(part, tuple):
            pending.extend(reversed(part))
        elif part is not None:
            yield part
            pending.extend(getattr(part, name) for name in reversed(part.branches))


def quantities(tree: Node) -> list[Named[Any]]:
    return list(dict.fromkeys(part for part in walk(tree) if isinstance(part, Named)))
