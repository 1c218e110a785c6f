"""What has been established, kept so that a derivation can show it if it is wanted."""

from dataclasses import dataclass

from exactreg.proofs.expression import Expression
from exactreg.steps import Chain, Prose


@dataclass(frozen=True, eq=False)
class Finding:
    """One step, after the steps of its `basis`. With no sentence it goes without saying."""

    sentence: Prose = Prose()  # noqa: RUF009
    lines: tuple[Chain, ...] = ()
    basis: "Basis" = ()


@dataclass(frozen=True, eq=False)
class Equality:
    """Two expressions with one normal form. A readable chain between them is found later.

    `opening` is a finding whose last line ends at `left`, and which the chain continues.
    """

    left: Expression
    right: Expression
    opening: Finding | None = None


Basis = tuple[Finding | Equality, ...]
