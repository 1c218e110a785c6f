"""A problem: givens, a model and questions, and the answers to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from exactreg.errors import InputError, Undefined, at
from exactreg.models import Model, build
from exactreg.notation import AnySize
from exactreg.notation.letters import plain_name
from exactreg.problems.toml import place_of
from exactreg.result import Result, Scope


class Question(NamedTuple):
    """`claim` is as TOML gave it: a string, an int, a Decimal, a bool, or a list of these."""

    id: str
    ask: str
    text: str = ""
    claim: Any = None
    points: Fraction | None = None
    digits: int | None = None


@dataclass(frozen=True)
class Problem:
    """`givens` and `model` hold what was written; `scope` gives it its meaning.

    `origin` names the problem in errors. Data files are found from `folder`, and with no folder
    none may be read.
    """

    title: str = ""
    questions: tuple[Question, ...] = ()
    symbols: tuple[str, ...] = ()
    givens: Mapping[str, Any] = field(default_factory=dict)
    model: Mapping[str, Any] | None = None
    assume: tuple[str, ...] = ()
    rounded: tuple[str, ...] = ()
    digits: int | None = None
    origin: str = ""
    folder: Path | None = None
    source: str = ""  # the TOML text, for errors to point into

    @cached_property
    def scope(self) -> Scope:
        with at(self.origin):
            try:
                return _Binding(self).checked_scope()
            except InputError as error:
                if (
                    error.span is None and error.places
                ):  # as in an array, which has no text of its own
                    key = error.places[-1].removeprefix("given ")
                    error.source, error.span = self.source, place_of(key, self.source)
                raise

    @property
    def data_file(self) -> Path | None:
        data = (self.model or {}).get("data")
        if not isinstance(data, str) or "\n" in data.strip():
            return None
        if self.folder is None:
            raise InputError("no data file can be read here", "Put the data in the problem itself.")
        return self.folder / data.strip().replace("\\", "/")

    def answer(self, question: Question) -> Result | Undefined:
        """Either outcome has `.explain()`."""
        scope = self.scope
        with at(self.origin), at(f"question {question.id}" if question.id else ""):
            try:
                return scope.answer(question.ask)
            except Undefined as undefined:
                return undefined


class _Binding:
    """The model may use the givens and a given may use the model, so each is read on first use."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.model: Model | None = None
        self.model_started = problem.model is None
        with at("symbols"):
            self.scope = Scope(find_model=self.find_model).with_symbols(problem.symbols)
        for name, written in problem.givens.items():
            with at(f"given {name}"):
                if name in problem.symbols:
                    raise InputError("this name is also a symbol", "Rename one of them.")
                self.scope = self.scope.with_given(name, written)

    def find_model(self) -> Model | None:
        if not self.model_started:
            self.model_started = True
            keywords = dict(self.problem.model or {})
            with at("model"):
                if file := self.problem.data_file:
                    keywords["data"] = file
                self.model = build(keywords, self.scope)
        return self.model

    def checked_scope(self) -> Scope:
        self.find_model()
        values = list(map(self.value_of, self.problem.givens))
        with at("assume"):
            scope = self.scope.with_assumptions(self.problem.assume)
        for value in values:
            if isinstance(value, AnySize):
                value.justify(scope)
        return scope

    def value_of(self, name: str) -> Any:
        """A given with no value makes the questions that use it undefined, and no others."""
        try:
            return self.scope.names[plain_name(name)]().value
        except Undefined:
            return None
