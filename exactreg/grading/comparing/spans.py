"""Sets and subspaces, compared as sets: any point, any basis, any parametrization."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from exactreg import exact
from exactreg.exact import ZERO, AffineSet, Matrix
from exactreg.grading.comparing.nudging import portion, satisfying
from exactreg.grading.figures import Units, only_decimals
from exactreg.grading.reading import Reading
from exactreg.grading.verdicts import EXACT, Finding, worst, wrong
from exactreg.grading.wording import shown
from exactreg.steps import count

Objection = Callable[["Typed", bool], str]  # why a vector is no point (True) or no direction


class Typed(NamedTuple):
    vector: Matrix
    units: Units

    def __str__(self) -> str:
        return shown(self.vector, decimals=bool(self.units))


def typed_vectors(vectors: Sequence[Matrix], units: Units) -> list[Typed]:
    """`units` are those of the vectors laid end to end."""
    units, size = only_decimals(units), vectors[0].size
    return [
        Typed(v, portion(units, range(i * size, (i + 1) * size))) for i, v in enumerate(vectors)
    ]


def normals(directions: Sequence[Matrix], height: int) -> Matrix:
    """A matrix whose null space is the span of the directions."""
    found = exact.null_basis(exact.side_by_side(directions, height).T)
    return exact.side_by_side(found, height).T


def along(typed: Typed, N: Matrix, digits: int | None) -> str:
    """The verdict on a direction that should have Nv = 0.

    It can be scaled at will, so figures such as (0.01, 0.01) would fit almost any line.
    """
    origin = Matrix.vector([ZERO] * N.height)
    verdict = satisfying(N, origin, typed.vector, typed.units, digits)
    if verdict in ("rounded", "truncated"):
        largest = max(map(abs, typed.vector.entries))
        return verdict if largest >= 10 * min(typed.units.values()) else "too_coarse"
    return verdict


def independent(vectors: Sequence[Typed], height: int) -> int:
    """How many are independent by more than their rounding."""
    if not any(typed.units for typed in vectors):
        return exact.side_by_side((typed.vector for typed in vectors), height).rank()
    kept: list[Matrix] = []
    for typed in sorted(vectors, key=lambda typed: bool(typed.units)):
        if along(typed, normals(kept, height), None) not in ("exact", "rounded"):
            kept.append(typed.vector)
    return len(kept)


def _plainly(typed: Typed, is_point: bool) -> str:
    return "does not belong to the set" if is_point else "leads out of the set"


def compare_sets(
    reading: Reading, right: AffineSet, digits: int | None, objection: Objection = _plainly
) -> Finding:
    given: AffineSet = reading.value
    if given.point is None:
        return EXACT if right.point is None else wrong("the set is not empty")
    point, *directions = typed_vectors([given.point, *given.directions], reading.units)
    if right.point is None:
        return wrong(f"the point {point} {objection(point, True)}")
    if (height := right.point.height) != given.point.height:
        return wrong(f"the vectors should have {count(height, 'entry', 'entries')}")
    N = normals(right.directions, height)

    def findings() -> Iterator[Finding]:
        verdict = satisfying(N, N @ right.point, point.vector, point.units, digits)
        yield Finding(
            verdict, f"the point {point} {objection(point, True)}" if verdict == "wrong" else ""
        )
        for each in directions:
            verdict = along(each, N, digits)
            yield Finding(
                verdict,
                f"the direction {each} {objection(each, False)}" if verdict == "wrong" else "",
            )

    found = worst(findings())
    if found.verdict != "wrong":
        dimension = given.dimension if found.verdict == "exact" else independent(directions, height)
        if dimension < right.dimension:
            return wrong(f"this is only part of the set: it has dimension {dimension}")
    return found
