"""The distribution of a sum of independent variables on a lattice, as a product of polynomials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm

from flint import fmpz_poly

from exactreg import limits
from exactreg.exact.rational import length, ratio

Law = Mapping[Fraction, Fraction]  # the probability of each value


def lattice_sum(laws: Sequence[Law]) -> dict[Fraction, Fraction] | None:
    """None where the values are spread too thinly for a polynomial to pay."""
    gaps = {value - low for law in laws for low in [min(law)] for value in law}
    unit = Fraction(gcd(*(g.numerator for g in gaps)) or 1, lcm(*(g.denominator for g in gaps)))
    degree = int(sum(max(law) - min(law) for law in laws) / unit)
    if degree > min(limits.OUTCOMES.most, 200 * sum(map(len, laws))):
        return None
    shapes = Counter(tuple(law.items()) for law in laws)
    bottoms = {shape: lcm(*(p.denominator for _, p in shape)) for shape in shapes}
    limits.MATRIX_DIGITS.check(degree * sum(length(bottoms[s]) * k for s, k in shapes.items()))
    product, bottom, start = fmpz_poly([1]), 1, Fraction(0)
    for shape, times in shapes.items():
        low = min(shape)[0]
        weights = {int((value - low) / unit): int(p * bottoms[shape]) for value, p in shape}
        product *= fmpz_poly([weights.get(i, 0) for i in range(max(weights) + 1)]) ** times
        bottom, start = bottom * bottoms[shape] ** times, start + low * times
    return {start + i * unit: ratio(w, bottom) for i, w in enumerate(product.coeffs()) if w}
