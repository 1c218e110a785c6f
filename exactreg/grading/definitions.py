"""Asks that have many right answers, or whose wrong ones can be shown to fail a definition.

Each function takes the Result, the answer, the digits and the plain comparison with our own value.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, product

from exactreg import exact
from exactreg.exact import ZERO, AffineSet, Matrix
from exactreg.grading.figures import CONSTANT, is_fine, only_decimals
from exactreg.grading.nudging import portion, satisfying
from exactreg.grading.reading import Reading, same_shape
from exactreg.grading.spans import Typed, along, compare_sets, independent, normals, typed_vectors
from exactreg.grading.verdicts import EXACT, Finding, rank, worst, wrong
from exactreg.grading.wording import entry_name, shown
from exactreg.result import Result
from exactreg.steps import count

Definition = Callable[[Result, Reading, int | None, Finding], Finding]
DEFINITIONS: dict[str, Definition] = {}
_MOST_ROUNDED = 100  # entries of a generalized inverse that is judged up to its rounding


def defines(*asks: str) -> Callable[[Definition], Definition]:
    def register(definition: Definition) -> Definition:
        DEFINITIONS.update(dict.fromkeys(asks, definition))
        return definition

    return register


def _first_gap(got: Matrix, wanted: Matrix, *, decimals: bool) -> str:
    i = next(i for i, gap in enumerate((got - wanted).entries) if gap != 0)
    a, b = (shown(matrix.at(i), decimals=decimals) for matrix in (got, wanted))
    return f"{entry_name(wanted, i)} is {a}, not {b}"


def _shaped_like(reading: Reading, right: Matrix) -> Matrix | None:
    value = reading.value
    if exact.is_scalar(value):
        value = Matrix.vector([value])
    is_fit = isinstance(value, Matrix) and same_shape(value, right) and not _has_gaps(value)
    return Matrix.of(right.shape, value.entries) if is_fit else None


def _has_gaps(matrix: Matrix) -> bool:
    """Whether some entry is one that elimination cannot work with."""
    kinds = Fraction | exact.Surd | exact.Symbolic
    return not all(isinstance(entry, kinds) for entry in matrix.entries)


@defines("ginverse")
def _generalized_inverse(
    result: Result, reading: Reading, digits: int | None, plain: Finding
) -> Finding:
    A = result.arguments["A"].value.as_matrix()
    if (G := _shaped_like(reading, A.T)) is None:
        return plain
    if (AGA := A @ G @ A) == A:
        return EXACT
    units = only_decimals(reading.units)
    verdict = "wrong"
    if units and A.size <= _MOST_ROUNDED:
        cells = list(product(range(A.height), range(A.width)))
        unknowns = list(product(range(A.width), range(A.height)))
        rates = (A.at(i, j) * A.at(k, l) for i, l in cells for j, k in unknowns)
        E = Matrix.of((A.size, A.size), rates)
        verdict = satisfying(E, Matrix.vector(A.entries), Matrix.vector(G.entries), units, digits)
    why = f"with this G, AGA is not A: its {_first_gap(AGA, A, decimals=bool(units))}"
    return min(Finding(verdict, why * (verdict == "wrong")), plain, key=rank)


@defines("inverse")
def _inverse(result: Result, reading: Reading, digits: int | None, plain: Finding) -> Finding:
    A = result.arguments["A"].value
    if plain.verdict != "wrong" or not isinstance(A, Matrix) or only_decimals(reading.units):
        return plain
    if (G := _shaped_like(reading, A)) is None:
        return plain
    gap = _first_gap(A.as_matrix() @ G, Matrix.identity(A.height), decimals=False)
    return wrong(f"{plain.why}; in the product with the matrix to be inverted, {gap}".lstrip("; "))


@defines("gram_schmidt")
def _orthogonal_basis(
    result: Result, reading: Reading, digits: int | None, plain: Finding
) -> Finding:
    ours: Matrix = result.exact_value()
    U = reading.value
    if not isinstance(U, Matrix) or _has_gaps(U) or plain.verdict == "exact":
        return plain
    by_columns = portion(
        reading.units, [i * U.width + j for j in range(U.width) for i in range(U.height)]
    )
    ways = [typed_vectors(U.columns(), by_columns), typed_vectors(U.T.columns(), reading.units)]
    ways = [vectors for vectors in ways if vectors[0].vector.size == ours.height]
    found = [worst(_basis_findings(vectors, ours, digits)) for vectors in ways]
    length = wrong(f"the vectors should have {count(ours.height, 'entry', 'entries')}")
    return min(*(found or [length]), plain, key=rank)


def _basis_findings(vectors: list[Typed], ours: Matrix, digits: int | None) -> Iterator[Finding]:
    N = normals(ours.columns(), ours.height)
    for typed in vectors:
        verdict = along(typed, N, digits)
        yield Finding(verdict, f"{typed} is not in the span of the columns" * (verdict == "wrong"))
    if len(vectors) > ours.height or independent(vectors, ours.height) < len(vectors):
        yield wrong("these vectors are not independent")
    for u, v in combinations(vectors, 2):
        if (dot := u.vector.dot(v.vector)) != 0:
            why = (
                f"{u} and {v} are not orthogonal: their dot product is {shown(dot, decimals=True)}"
            )
            yield Finding(verdict := _orthogonal(u, v, digits), why * (verdict == "wrong"))
    if len(vectors) < ours.width:
        yield wrong("these vectors do not span all of the columns")


def _orthogonal(u: Typed, v: Typed, digits: int | None) -> str:
    """Whether the figures are those of two orthogonal vectors. The dot product's range is exact."""
    if not (u.vector.is_rational and v.vector.is_rational):
        return "wrong"

    def ends(typed: Typed, i: int, only_fine: bool) -> tuple[Fraction, Fraction]:
        x, unit = typed.vector.at(i), typed.units.get((i, CONSTANT), ZERO)
        unit = ZERO if unit and only_fine and not is_fine(x, unit, digits) else unit
        return x - unit / 2, x + unit / 2

    for verdict, only_fine in (("rounded", True), ("too_coarse", False)):
        sides = ((ends(u, i, only_fine), ends(v, i, only_fine)) for i in range(u.vector.size))
        corners = [[a * b for a, b in product(*pair)] for pair in sides]
        if sum(map(min, corners)) <= 0 <= sum(map(max, corners)):
            return verdict
    return "wrong"


def _system(result: Result) -> tuple[str, Matrix, Matrix | None]:
    """The name of the matrix that must send each direction to 0, the matrix, and the right side."""
    if result.ask.name == "solutions":
        model = result.scope.model
        return "XᵀX", model.XtX.value, model.Xty.value
    right = result.arguments.get("b")
    return "A", result.arguments["A"].value, right and right.value


@defines("solve", "null_space", "solutions")
def _solutions(result: Result, reading: Reading, digits: int | None, plain: Finding) -> Finding:
    if plain.verdict != "wrong" or not isinstance(reading.value, AffineSet):
        return plain
    name, A, b = _system(result)

    def objection(typed: Typed, is_point: bool) -> str:
        wanted = b if is_point and b is not None else Matrix.vector([ZERO] * A.height)
        if A.width != typed.vector.size or (got := (A @ typed.vector).as_vector()) == wanted:
            return "is not a solution" if is_point else "leads out of the set"
        target = "0" if wanted.is_zero else shown(wanted)
        return f"gives {name}v = {shown(got, decimals=bool(typed.units))}, not {target}"

    return compare_sets(reading, result.exact_value(), digits, objection)


@defines("row_space", "column_space", "estimable_functions")
def _subspace(result: Result, reading: Reading, digits: int | None, plain: Finding) -> Finding:
    if plain.verdict != "wrong" or not isinstance(reading.value, AffineSet):
        return plain
    lines = "columns" if result.ask.name == "column_space" else "rows"
    return compare_sets(
        reading, result.exact_value(), digits, lambda *_: f"is not a combination of the {lines}"
    )
