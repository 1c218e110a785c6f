"""Greek letters and subscripts, and their plain spellings."""

import re

_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
GREEK = dict(zip(_LOWER.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK |= {name.title(): GREEK[name].upper() for name in GREEK if GREEK[name] in "γδθλξπσφψω"}
SUBSCRIPTS = dict(zip("0123456789aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True))
SUPERSCRIPTS = dict(zip("0123456789−+Tn", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵀⁿ", strict=True))

_PLAIN = str.maketrans(
    {letter: name for name, letter in GREEK.items()}
    | {"ϵ": "epsilon", "µ": "mu"}
    | {low: digit for digit, low in SUBSCRIPTS.items() if digit.isdigit()}
)


def plain_name(name: str) -> str:
    """The spelling under which a name is looked up: β₁, beta_1 and beta1 are one name."""
    return re.sub(r"_(?=\d+$)", "", name.translate(_PLAIN))
