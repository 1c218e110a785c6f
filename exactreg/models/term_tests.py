"""What each type of sum of squares tests. Everything is defined on the design that keeps every
level of every factor, so nothing depends on the coding."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from exactreg.data import Design, Term
from exactreg.exact import Matrix, Once, Scalar, remembered


class Fit(NamedTuple):
    """A model made of some of the terms, and of the intercept if the formula has one."""

    terms: tuple[Term, ...]
    rss: Scalar
    rank: int


class Terms:
    """`whole` is the fit of every term, which the model has made already."""

    def __init__(self, design: Design, rss: Scalar, rank: int) -> None:
        self.design, self.recoding = design.with_every_level()
        self.terms = self.design.terms
        self.whole = Fit(self.terms, rss, rank)
        self._fits = {self.terms: Once(lambda: self.whole)}

    def adjusted_for(self, term: Term, kind: int) -> tuple[Term, ...]:
        """Type I: the terms before it. Type II: those of which it is not a part. Type III: those
        that do not contain it, in SAS's narrower sense."""
        if kind == 1:
            return self.terms[: self.terms.index(term)]
        if kind == 2:
            return tuple(t for t in self.terms if not _variables(term) <= _variables(t))
        return tuple(t for t in self.terms if t != term and not t.contains(term))

    def containing(self, term: Term) -> tuple[Term, ...]:
        return tuple(other for other in self.terms if other.contains(term))

    def columns(self, terms: Iterable[Term]) -> list[int]:
        intercept = range(self.terms[0].columns.start)
        return [*intercept, *(j for term in terms for j in term.columns)]

    def fit(self, *chosen: Term) -> Fit:
        terms = tuple(term for term in self.terms if term in chosen)
        return self._fits.setdefault(terms, Once(lambda: self._fitted(terms)))()

    def _fitted(self, terms: tuple[Term, ...]) -> Fit:
        products, kept = self.design.products, self.columns(terms)
        assert products.Xty is not None
        Xty = products.Xty.take(kept)
        reduced, pivots = products.XtX.take(kept, kept).beside(Xty).rref()
        b = reduced.take(range(len(pivots)), [len(kept)])
        return Fit(terms, products.yty - b.dot(Xty.take(pivots)), len(pivots))

    def added_hypothesis(self, term: Term, before: tuple[Term, ...]) -> Matrix:
        """The L of Lβ = 0 that is tested by adding the term: the rows of Z₁ᵀ(I − P₀)Z."""
        gram, earlier = self.design.products.XtX, self.columns(before)
        basis = [earlier[j] for j in gram.take(earlier, earlier).rref()[1]]
        rows = gram.take(term.columns)
        if basis:
            rows -= rows.take(None, basis) @ gram.take(basis, basis).solve(gram.take(basis))
        return rows

    def type_three_hypothesis(self, term: Term) -> Matrix:
        """The estimable l that involve only the term (l₁) and those that contain it (l₂), and are
        orthogonal to every estimable function of the latter alone.

        With the null space of Z as the columns of N, estimable means N₁ᵀl₁ + N₂ᵀl₂ = 0, and
        orthogonal to every l₂ with N₂ᵀl₂ = 0 means l₂ = N₂u. That is a small system in l₁ and u.
        """
        own = term.columns
        higher = [j for other in self.containing(term) for j in other.columns]
        N1t, N2t = self._null_space.take(None, own), self._null_space.take(None, higher)
        solutions, pivots = _null_rows(N1t.beside(N2t @ N2t.T)).rref()
        rows = range(sum(pivot < len(own) for pivot in pivots))  # the others have l₁ = 0 = l₂
        l1, u = (
            solutions.take(rows, part)
            for part in (range(len(own)), range(len(own), solutions.width))
        )
        return l1 @ self._placing(own) + u @ N2t @ self._placing(higher)

    def _placing(self, columns: Sequence[int]) -> Matrix:
        """The matrix that spreads a row over these columns of Z."""
        width = len(self.design.names)
        entries = [0] * (len(columns) * width)
        for i, j in enumerate(columns):
            entries[i * width + j] = 1
        return Matrix.over((len(columns), width), entries)

    @remembered
    def _null_space(self) -> Matrix:
        return _null_rows(self.design.products.XtX)


def _null_rows(A: Matrix) -> Matrix:
    """A basis of the null space, as rows."""
    reduced, pivots = A.rref()
    free = sorted(set(range(A.width)) - set(pivots))
    order = [*pivots, *free]
    basis = reduced.take(range(len(pivots)), free).T.beside(-Matrix.identity(len(free)))
    return basis.take(None, sorted(range(A.width), key=order.__getitem__))


def _variables(term: Term) -> set[str]:
    return {*term.factors, *term.covariates}
