"""The checker accepts what is true, and crashes on a corrupted step."""

import pytest

import exactreg as xr
from exactreg.exact import Matrix, sqrt, symbol
from exactreg.notation import Value, call, maths, named
from exactreg.notation.tree import Braces
from exactreg.result import Ask, answer
from exactreg.steps import Chain, CheckFailed, RowMove, chain, check, equal
from exactreg.steps.derivation import claims

A = named("A", Matrix([[1, 2], [2, 4]]))
SPAN = Braces((Value(Matrix([1, 2])),), spanned=True)


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (equal(maths("1/5 + 2738/3485"), maths("687/697")), equal(maths("1/5"), maths("687/697"))),
        (chain(1, "<", 2), chain(2, "<", 2)),
        (chain(1, "≠", 0), chain(0, "≠", 0)),
        (equal(call("rank", A), 1), equal(call("rank", A), 2)),
        (chain(Matrix([2, 4]), "∈", SPAN), chain(Matrix([2, 5]), "∈", SPAN)),
        (chain(Matrix([2, 5]), "∉", SPAN), chain(Matrix([2, 4]), "∉", SPAN)),
        (equal(call("sqrt", 8), 2 * sqrt(2)), equal(call("sqrt", 8), maths("2.828427124746190"))),
        (
            equal(maths("(a + 1)^2 - 1"), symbol("a") ** 2 + 2 * symbol("a")),
            equal(maths("a^2"), maths("a")),
        ),
    ],
)
def test_each_kind_of_claim(true, false):
    check(true)
    with pytest.raises(CheckFailed):
        check(false)


def test_every_corrupted_line_of_a_derivation_is_caught():
    model = xr.LinearModel(X=[[1, 0, 1], [1, 1, 0], [1, 2, 2], [1, 3, 1]], y=[1, 3, 2, 7])
    found = [*claims(model.test("b2 = 0").explain()), *claims(model.coefficients().explain())]
    moves = [claim for claim in found if isinstance(claim, RowMove)]
    chains = [c for c in found if isinstance(c, Chain) and c.status == "checked"]
    assert len(moves) > 5 < len(chains)
    for move in moves:
        with pytest.raises(CheckFailed):
            check(move._replace(after=move.after + Matrix.filled(move.after.shape, 1)))
    for line in chains:
        *rest, last = line.links
        with pytest.raises(CheckFailed):
            check(line._replace(links=(*rest, last._replace(side=2 * last.side + maths("I")))))


def test_a_false_line_is_never_output():
    def careless():
        yield answer(named("x", 2))
        yield equal(maths("1 + 1"), 3)

    result = Ask(careless, "Arithmetic", "careless")()
    assert result.value == 2
    for _ in range(2):
        with pytest.raises(CheckFailed):
            result.explain()
