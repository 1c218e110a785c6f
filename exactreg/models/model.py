"""A linear model, as a graph of named quantities. Each is defined once, by its formula."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from exactreg import exact
from exactreg.data import CrossProducts, Design
from exactreg.errors import Undefined
from exactreg.exact import Matrix, Scalar, entrywise, remembered
from exactreg.exact.matrix import check_size
from exactreg.models.errors_law import Errors
from exactreg.models.least_squares import LeastSquares, Restriction
from exactreg.notation import Name, Named, Node, call, define, lazily, maths, named
from exactreg.notation.letters import GREEK, plain_name
from exactreg.notation.tree import Symbol
from exactreg.result import Scope
from exactreg.steps import Line
from exactreg.steps.chains import CHECKED_ENTRIES

OWN_NAMES = ("X", "y", "Y", "errors", "n", "beta")
NO_ROWS = "the individual observations are not given, only summaries of them"


@dataclass(frozen=True)
class Givens:
    """`design` holds the rows, where they are known; `summaries` stand in for their sums.

    `metric` is the W of generalized least squares. `lacking` says why a sum is not known.
    """

    names: tuple[str, ...]
    errors: Errors
    design: Design | None = None
    summaries: CrossProducts | None = None
    intercept: bool | None = None
    lacking: str = ""
    figures: tuple[Line, ...] = ()  # summaries as they were stated
    metric: Matrix | None = None
    restriction: Restriction | None = None


class Model:
    def __init__(self, givens: Givens, scope: Scope) -> None:
        self.givens, self.names, self.errors = givens, givens.names, givens.errors
        self.restriction, self.k = givens.restriction, len(givens.names)
        self.scope = scope.with_model(self)
        self.decimals = bool(givens.design and givens.design.decimals) or _has_decimals(givens)

    def changed(self, **changes: Any) -> "Model":
        """The same data and the same Y, fitted another way."""
        return Model(replace(self.givens, **changes), self.scope)

    # What is given

    @property
    def design(self) -> Design:
        if self.givens.design is None:
            raise Undefined("the rows of X are not given, only their cross-products")
        return self.givens.design

    @property
    def is_large(self) -> bool:
        return self.givens.design is None or self.design.n * self.k > CHECKED_ENTRIES

    @property
    def has_rows_of_y(self) -> bool:
        return self.givens.summaries is None

    @property
    def is_observed(self) -> bool:
        """Whether there are data for the response; if not, it is the random vector Y."""
        return self.givens.summaries is not None or self.products.Xty is not None

    @property
    def is_weighted(self) -> bool:
        return self.givens.metric is not None or bool(
            self.givens.design and self.design.is_weighted
        )

    @property
    def weights(self) -> Matrix | None:
        """The diagonal of W, for questions that take the observations one at a time."""
        if (W := self.givens.metric) is None:
            return self.design.weights
        if not self.errors.is_uncorrelated:
            raise Undefined("the errors are correlated, so observations cannot be taken apart")
        return Matrix.vector(W.at(i, i) for i in range(W.height))

    def weigh(self, matrix: Matrix) -> Matrix:
        """W times a vector, or times a matrix."""
        if self.givens.metric is not None:
            return self.givens.metric @ matrix
        if self.weights is None:
            return matrix
        if matrix.is_vector:
            return entrywise.product((self.weights, 1), (matrix, 1))
        return exact.side_by_side(map(self.weigh, matrix.columns()), matrix.height)

    @remembered
    def products(self) -> CrossProducts:
        return self.givens.summaries or self.products_of(self.design)

    def products_of(self, design: Design) -> CrossProducts:
        """The cross-products of a design on these rows, in this model's metric."""
        if (W := self.givens.metric) is None:
            return design.products
        X, y, ones = design.X, design.y, Matrix.filled((design.n, 1), 1, vector=True)
        XtW = X.T @ W
        Xty, yty, sum_y = (None,) * 3 if y is None else (XtW @ y, y.dot(W @ y), ones.dot(W @ y))
        return CrossProducts(XtW @ X, Xty, yty, XtW @ ones, ones.dot(W @ ones), sum_y, design.n)

    @remembered
    def fit(self) -> LeastSquares:
        return LeastSquares(self.products, self.restriction)

    def known(self, value: Any, what: str) -> Any:
        if value is None:
            raise Undefined(
                self.givens.lacking
                if what != "n" and self.givens.lacking
                else f"{what} is not given"
            )
        return value

    def require_observed(self) -> None:
        if not self.is_observed:
            raise Undefined("no values of the response are given")

    def require_rows(self) -> None:
        if not self.has_rows_of_y:
            raise Undefined(NO_ROWS)

    def require_inference(self) -> None:
        """Standard errors, intervals and tests hold only if the fit matches the covariance."""
        if not (self.errors.is_scalar or self.is_weighted):
            raise Undefined(
                "the covariance of the errors is not a multiple of I, so the usual formulas are "
                "wrong for this fit; refit it with gls(), or ask for robust_errors"
            )

    @remembered
    def has_intercept(self) -> bool:
        """Whether the vector of ones lies in the column space, however the model was written."""
        if self.givens.design is None:
            return bool(
                self.known(
                    self.givens.intercept,
                    "intercept, which says whether the first column is all ones,",
                )
            )
        sums = self.products.Xt1
        return bool(sums.dot(self._homogeneous.solution(sums)) == self.products.sum_w)

    @property
    def _homogeneous(self) -> LeastSquares:
        if self.restriction is None:
            return self.fit
        return LeastSquares(
            self.products, self.restriction._replace(point=self.restriction.point * 0)
        )

    # Quantities

    @remembered
    def n(self) -> Named[Fraction]:
        size = self.givens.design.n if self.givens.design else self.products.n
        return lazily("n", lambda: Fraction(self.known(size or None, "n")))

    @remembered
    def X(self) -> Named[Matrix]:
        return lazily("X", lambda: self.design.X.as_matrix(), large=self.is_large)

    @remembered
    def Y(self) -> Named[Matrix]:
        return lazily("Y", self.errors.responses, large=self.is_large)

    @remembered
    def y(self) -> Named[Matrix]:
        def observed() -> Matrix:
            self.require_rows()
            assert self.design.y is not None
            return self.design.y

        return (
            lazily("y", observed, large=self.is_large or not self.has_rows_of_y)
            if self.is_observed
            else self.Y
        )

    @remembered
    def W(self) -> Named[Matrix]:
        large = self.design.n**2 > CHECKED_ENTRIES
        return lazily("W", lambda: self.weigh(Matrix.identity(self.design.n)), large=large)

    def inner(self, left: Node, right: Node) -> Node:
        """uᵀv, or uᵀWv in a weighted model."""
        return left.T * self.W * right if self.is_weighted else left.T * right

    @remembered
    def XtX(self) -> Named[Matrix]:
        return define(None, self.inner(self.X, self.X), lambda: self.products.XtX.as_matrix())

    @remembered
    def Xty(self) -> Named[Matrix]:
        def compute() -> Matrix:
            if self.is_observed:
                return self.known(self.products.Xty, "Xty")  # type: ignore[no-any-return]
            return self.X.value.T @ self.weigh(self.Y.value)

        return define(None, self.inner(self.X, self.y), compute)

    @remembered
    def yty(self) -> Named[Scalar]:
        def compute() -> Scalar:
            if self.is_observed:
                return self.known(self.products.yty, "yty")
            return self.Y.value.dot(self.weigh(self.Y.value))

        return define(None, self.inner(self.y, self.y), compute)

    @remembered
    def r(self) -> Named[Fraction]:
        formula = call(
            "rank",
            self.XtX if self.restriction is None else lazily("N'X'X N", lambda: self.fit.gram),
        )
        return define("r", formula, lambda: Fraction(self.fit.rank))

    @property
    def is_full_rank(self) -> bool:
        return self.restriction is None and self.fit.rank == self.k

    @remembered
    def G(self) -> Named[Matrix]:
        if self.is_full_rank:
            return define(None, self.XtX**-1, lambda: self.fit.G)
        return lazily("G", lambda: self.fit.G)

    @remembered
    def b(self) -> Named[Matrix]:
        """A least-squares solution: the only one, or the one with its free entries at 0."""
        formula = self.G * self.Xty
        if self.restriction is not None and not self.restriction.point.is_zero:
            start = named("b_0", self.restriction.point)
            formula = start + self.G * (self.Xty - self.XtX * start)
        label = "b" if self.fit.null_basis else "β̂"
        return define(label, formula, lambda: self.fit.solution(self.Xty.value))

    @remembered
    def fitted(self) -> Named[Matrix]:
        def compute() -> Matrix:
            return (
                self.design.combine(self.b.value)
                if self.is_observed
                else self.X.value @ self.b.value
            )

        return define("ŷ", self.X * self.b, compute, large=self.is_large)

    @remembered
    def residuals(self) -> Named[Matrix]:
        return define("e", self.y - self.fitted, large=self.y.large)

    @remembered
    def rss_by_sums(self) -> Node:
        if self.restriction is None:
            return self.yty - self.b.T * self.Xty
        return self.yty - 2 * (self.b.T * self.Xty) + self.b.T * self.XtX * self.b

    @remembered
    def rss(self) -> Named[Scalar]:
        formula = (
            self.inner(self.residuals, self.residuals) if self.has_rows_of_y else self.rss_by_sums
        )
        return define(
            "RSS", formula, lambda: self.fit.rss(self.b.value, self.Xty.value, self.yty.value)
        )

    @remembered
    def df(self) -> Named[Fraction]:
        return define(None, self.n - self.r)

    @remembered
    def s2(self) -> Named[Scalar]:
        def compute() -> Scalar:
            if self.df.value == 0:
                raise Undefined(
                    "no degrees of freedom are left for the error: n equals the rank of X"
                )
            return self.rss.value / self.df.value

        return define("s^2", self.rss / self.df, compute)

    @remembered
    def total_weight(self) -> Named[Scalar]:
        return (
            lazily(call("sum", Name("w")), lambda: self.products.sum_w)
            if self.is_weighted
            else self.n
        )

    @remembered
    def mean_y(self) -> Named[Scalar]:
        def total() -> Scalar:
            if self.is_observed:
                return self.known(self.products.sum_y, "Xty")
            return exact.total(self.weigh(self.Y.value).entries)

        summed = self.inner(maths("ones"), self.y) if self.is_weighted else call("sum", self.y)
        return define("ȳ", lazily(summed, total) / self.total_weight)

    @remembered
    def tss(self) -> Named[Scalar]:
        """About the mean where there is an intercept, and about 0 where there is none."""
        return define(
            "TSS", self.yty - self.total_weight * self.mean_y**2 if self.has_intercept else self.yty
        )

    @remembered
    def r_squared(self) -> Named[Scalar]:
        def compute() -> Scalar:
            if self.tss.value == 0:
                raise Undefined("the response does not vary, so R² is 0/0")
            return 1 - exact.divide(self.rss.value, self.tss.value)

        return define("R^2", 1 - self.rss / self.tss, compute)

    @remembered
    def hat(self) -> Named[Matrix]:
        def compute() -> Matrix:
            check_size((self.design.n, self.design.n))
            return (self.X.value @ self.G.value @ self.weigh(self.X.value).T).as_matrix()

        formula = self.X * self.G * self.X.T
        return define(
            "H",
            formula * self.W if self.is_weighted else formula,
            compute,
            large=self.design.n > 54,
        )

    @remembered
    def leverages(self) -> Named[Matrix]:
        def compute() -> Matrix:
            if not self.errors.is_uncorrelated and self.is_weighted:
                return Matrix.vector(self.hat.value.at(i, i) for i in range(self.design.n))
            return self.weigh(self.design.quadratic(self.G.value))

        return define("h", call("diag", self.hat), compute, large=self.is_large)

    # Names

    @remembered
    def beta(self) -> Named[Matrix]:
        return named("β", Matrix.vector(exact.symbols(*self.names)))

    def label(self, j: int, *, hat: bool = False) -> Node:
        """β₂ or μ for a coefficient named so; β with its name below for any other."""
        name, accent = self.names[j], "\u0302" * hat
        parts = re.fullmatch(r"([A-Za-z]+)(\d*)", name)
        is_formula = bool(self.givens.design and self.design.formula)
        if is_formula or not parts or not (len(parts[1]) == 1 or parts[1] in GREEK):
            return Name(f"beta{accent}_{name}")
        stem = "beta" if parts[1] == "b" and parts[2] else parts[1]
        return Name(stem + accent + parts[2]) if hat else Symbol(name)

    @remembered
    def _coefficients(self) -> dict[str, int]:
        places = {name: j for j, name in enumerate(self.names)}
        spellings = {plain_name(name): j for name, j in places.items()}
        spellings |= {
            f"beta{name[1:]}": j for name, j in places.items() if re.fullmatch(r"b\d+", name)
        }
        aliases = self.givens.design.aliases if self.givens.design else {}
        return {alias: places[name] for alias, name in aliases.items()} | spellings | places

    def lookup(self, name: str) -> Named[Any] | None:
        spellings = (name, plain_name(name), name.replace(" ", ""))
        if (
            j := next((self._coefficients[s] for s in spellings if s in self._coefficients), None)
        ) is not None:
            return named(self.label(j), self.beta.value.at(j))
        if name in OWN_NAMES:
            return self.own(name)
        if (entry := re.fullmatch(r"Y(\d{1,9})", plain_name(name))) and int(
            entry[1]
        ) in self.design.numbers:
            return named(
                Name(entry[0]), self.errors.response(self.design.numbers.index(int(entry[1])))
            )
        return None

    def own(self, name: str) -> Named[Any]:
        return lazily("ε", self.errors.vector) if name == "errors" else getattr(self, name)

    def known_names(self) -> list[str]:
        return [*self.names, *OWN_NAMES]


def _has_decimals(givens: Givens) -> bool:
    """Whether summaries hold figures such as 68.6, which would be hard to read as fractions."""
    if givens.summaries is None or givens.summaries.Xty is None:
        return False
    entries = [
        e for e in givens.summaries.Xty.entries if isinstance(e, Fraction) and e.denominator > 1
    ]
    return bool(entries) and all(10**20 % e.denominator == 0 for e in entries)
