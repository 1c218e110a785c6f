"""The three honest outcomes of a statement: proved, false with a counterexample, or unproved."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice, product
from typing import Any, NamedTuple

from exactreg import exact
from exactreg.errors import InputError, Undefined
from exactreg.exact import Matrix, Record, Scalar, provisos
from exactreg.linalg.square import negative_direction
from exactreg.notation import Name, Node, Statement, Value, named, relation, spell
from exactreg.notation import operations as op
from exactreg.notation.tree import Symbol
from exactreg.proofs.argument import Argument
from exactreg.proofs.completion import completes
from exactreg.proofs.expression import Expression, alike, product_of
from exactreg.proofs.findings import Basis, Equality, Finding
from exactreg.proofs.instances import Instance
from exactreg.proofs.letters import (
    Atom,
    Covariance,
    Defined,
    Generalized,
    Inverse,
    Mean,
    random_in,
    within,
)
from exactreg.proofs.polynomial import TooLong
from exactreg.proofs.ranks import has_rank
from exactreg.proofs.search import Search
from exactreg.proofs.signs import weights_if_semidefinite
from exactreg.proofs.theory import Theory
from exactreg.result import Scope, Steps
from exactreg.steps import Chain, Item, chain, conclude, count, equal, listing, say, step

ORDERS = ("≥", ">", "≤", "<")
_TESTS = 80  # instances on which a statement is tried before it is called unproved


class Relation(NamedTuple):
    """One relation. Its sides are both of any size, or both written out."""

    left: Any
    operator: str
    right: Any

    @property
    def is_written_out(self) -> bool:
        return not isinstance(self.left, Expression)

    @property
    def trees(self) -> tuple[Node, Node]:
        left, right = (Value(x) if self.is_written_out else x.tree for x in (self.left, self.right))
        return left, right

    @property
    def tree(self) -> Node:
        return relation(self.trees[0], self.operator, self.trees[1])

    @property
    def gap(self) -> Any:
        """What it says is 0, or else not negative."""
        larger, smaller = (self.right, self.left) if self.operator in "≤<" else (self.left, self.right)
        if self.is_written_out:
            return Matrix(op.add(larger, op.negate(smaller)))
        return larger - smaller if smaller.poly else larger


class Verdict(NamedTuple):
    status: str
    steps: Callable[[], Iterable[Item]]
    counterexample: Record | None = None


def relations_in(statement: Any) -> Iterator[Relation]:
    if isinstance(statement, Statement) and statement.operator == "and":
        yield from (*relations_in(statement.left), *relations_in(statement.right))
        return
    if not isinstance(statement, Statement) or statement.operator not in ("=", *ORDERS):
        raise InputError(
            "only an equation or an order can be proved",
            "Write it like M*M = M or A >= B. To disprove an equation, state the equation.",
        )
    left, right = statement.left, statement.right
    if any(isinstance(side, Expression) for side in (left, right)):
        left, right = alike(left, right, "compared")
        if statement.operator in ORDERS:
            left.require_square("an order")
    else:
        left, right = _written_out(left, right), _written_out(right, left)
        if statement.operator in ORDERS:
            Matrix(op.add(left, op.negate(right))).require_square("an order")
    yield Relation(left, statement.operator, right)


def _written_out(side: Any, other: Any) -> Any:
    """A bare I or 0 takes the shape of the other side."""
    if isinstance(side, op.Identity):
        return side.sized(other.height) if isinstance(other, Matrix) else side.scale
    if not isinstance(side, Matrix) and not exact.is_scalar(side):
        raise InputError(f"nothing can be proved of {op.describe(side)}", "Compare matrices or numbers.")
    if any(hasattr(entry, "atoms") for entry in Matrix(side).entries):
        raise InputError("a side of this statement is random", "Ask P(...), or compare moments.")
    return other * 0 if isinstance(other, Matrix) and not isinstance(side, Matrix) and side == 0 else side


def theory_for(scope: Scope, relations: list[Relation], assuming: Iterable[Statement] = ()) -> Theory:
    sides = (x for r in relations if not r.is_written_out for x in (r.left, r.right))
    return Theory.of(scope, *sides, assuming=assuming)


def holds(statement: Statement) -> bool:
    """Whether it is proved, under the assumptions that its sides came with."""
    known = [t for x in (statement.left, statement.right) if (t := getattr(x, "theory", None))]
    assuming = [Statement("=", *pair) for theory in known[:1] for pair in theory.assumed]
    try:
        relations = list(relations_in(statement))
        return decide(theory_for(Scope(), relations, assuming), relations).status == "proved"
    except InputError:
        return False


def decide(theory: Theory, relations: list[Relation]) -> Verdict:
    argument, verdicts = Argument(theory), []
    with provisos.ignored():
        for each in relations:
            verdicts.append(verdict := _decided(argument, each))
            if verdict.status == "false":
                return verdict
    status = "proved" if all(verdict.status == "proved" for verdict in verdicts) else "unproved"
    return Verdict(status, lambda: [item for verdict in verdicts for item in verdict.steps()])


def _decided(argument: Argument, claim: Relation) -> Verdict:
    theory = argument.theory
    if (proof := _attempt(argument, claim, _directly)) is not None:
        return Verdict("proved", lambda: proof)
    tested = 0
    for instance in islice(theory.instances.drawn(), _TESTS):
        try:
            found = Counterexample.at(instance, claim)
        except Undefined:
            continue
        if found:
            return Verdict("false", lambda: found.steps(argument), found.record())  # noqa: B023
        tested += 1
    if (proof := _attempt(argument, claim, _with_more_rules)) is not None:
        return Verdict("proved", lambda: proof)
    sentence = conclude(
        "No proof of {} was found. It held on {} drawn at random, but instances prove nothing.",
        claim.tree,
        count(tested, "exact instance"),
    )
    return Verdict("unproved", lambda: [sentence])


def _attempt(
    argument: Argument, claim: Relation, method: Callable[[Theory, Relation], Basis | None]
) -> list[Item] | None:
    """The steps of a proof. It is not proved until they are written."""
    theory, said = argument.theory, dict(argument.said)
    theory.work = 0
    try:
        basis = method(theory, claim)
        theory.work = 0
        return None if basis is None else list(argument.steps(basis))
    except TooLong:
        argument.said, theory.work = said, 0
        return None


def _directly(theory: Theory, claim: Relation) -> Basis | None:
    if claim.is_written_out:
        return _entry_by_entry(theory, claim)
    if claim.operator == "=":
        is_equal = theory.equal(claim.left.poly, claim.right.poly)
        return (Equality(claim.left, claim.right),) if is_equal else None
    gap = claim.gap
    for form in (gap, Search(theory).simplest(gap))[:: 1 if gap is claim.left else -1]:
        sign = theory.semidefinite(form)
        full = sign and (has_rank(theory, form, 0) if claim.operator in "<>" else Finding())
        if sign and full:
            evident = Finding(say("{}, by what is declared.", chain(form.tree, "≥", 0)))
            is_said = sign.sentence.parts or sign.basis
            return Equality(gap, form), sign if is_said else evident, full
    return None


def _with_more_rules(theory: Theory, claim: Relation) -> Basis | None:
    if claim.is_written_out:
        return None
    if any(isinstance(x, Inverse) and x.inner.poly.blocks()[1:] for x in _normal_letters(theory)):
        theory.pivot = 1
        theory.forget()
        if basis := _directly(theory, claim):
            return basis
    if claim.operator != "=":
        return None
    if basis := _multiplied_through(theory, claim):
        return basis
    return _directly(theory, claim) if completes(theory, claim.gap.poly) else None


def _multiplied_through(theory: Theory, claim: Relation) -> Basis | None:
    """An equation stays true or false when both sides are multiplied by invertible matrices."""
    inverses = [x for x in within(claim.gap.letters) if isinstance(x, Inverse)]
    before, after = (
        [[], *([x.inner] for x in inverses if x.shape[0] == side)] for side in claim.left.shape
    )
    for P, Q in sorted(product(before, after), key=lambda pair: len(pair[0] + pair[1]))[1:]:
        left, right = (product_of([*P, side, *Q]) for side in (claim.left, claim.right))
        if theory.equal(left.poly, right.poly):
            cancelled = listing(x.tree for x in P + Q)
            sentence = say("Multiplying by the inverse of {} gives {}.", cancelled, claim.tree)
            return (Finding(sentence, (), (Equality(left, right),)),)
    return None


def _normal_letters(theory: Theory) -> list[Any]:
    inverses = (x for x in theory.letters if isinstance(x, Inverse))
    return [Inverse.of(Expression.of(theory.normal(x.inner.poly))) for x in inverses]


def _entry_by_entry(theory: Theory, claim: Relation) -> Basis | None:
    gap = claim.gap.map(lambda entry: exact.substitute(entry, theory.values))
    left, right = claim.trees
    if claim.operator == "=":
        if not all(entry == 0 or (exact.is_real(entry) and not exact.sign(entry)) for entry in gap.entries):
            return None
        return (Finding(say("The two sides are the same."), (equal(left, right),)),)
    with provisos.ignored():
        weights = weights_if_semidefinite(gap, theory.sizes) if gap.size > 1 else [gap.at(0)]
    if weights is None or not all(map(theory.sizes.is_nonnegative, weights)):
        return None
    if claim.operator in "<>" and sum(map(theory.sizes.is_positive, weights)) < gap.height:
        return None
    sentence = say("The difference is {}, which", op.as_scalar(gap))
    if gap.size > 1:
        sentence = say("{} is a sum of squares with weights {}, and so", sentence, listing(weights or [0]))
    quality = "is positive" if claim.operator in "<>" else "cannot be negative"
    return (Finding(say("{} {}.", sentence, quality), (chain(left, claim.operator, right),)),)


class Counterexample(NamedTuple):
    instance: Instance
    claim: Relation
    sides: tuple[Matrix, Matrix]
    gap: Matrix

    @staticmethod
    def at(instance: Instance, claim: Relation) -> "Counterexample | None":
        def value(side: Any) -> Matrix:
            if claim.is_written_out:
                return Matrix(side).map(instance.number)
            return instance.value(side.poly)

        gap, sides = value(claim.gap), (value(claim.left), value(claim.right))
        return None if _is_met(claim.operator, gap) else Counterexample(instance, claim, sides, gap)

    def letters(self) -> list[Any]:
        """Those that it depends on. The value of a random vector does not matter to a moment."""
        sides = [x for x in (self.claim.left, self.claim.right) if isinstance(x, Expression)]
        sides += [x for pair in self.instance.theory.assumed for x in pair]
        letters = [x for side in sides for x in side.letters]
        outside = within((x for side in sides for x in side.poly.letters), hidden=(Mean, Covariance))
        has_moments = any(isinstance(x, Mean | Covariance) for x in within(letters))
        return [x for x in within(letters) if x in outside or not (has_moments and random_in([x]))]

    def values(self) -> list[tuple[Node, Any]]:
        """The symbols and the matrices that were drawn."""
        instance, atoms = self.instance, [x for x in self.letters() if isinstance(x, Atom)]
        numbers: list[Scalar] = [side for x in self.letters() for side in x.shape]
        numbers += [atom.rank for atom in atoms] + instance.written_numbers()
        numbers += [self.claim.left, self.claim.right] * self.claim.is_written_out
        names = dict.fromkeys(name for number in numbers for name in exact.symbols_in(number))
        symbols = [(Symbol(name), instance.number(exact.symbol(name))) for name in names]
        return [*symbols, *((atom.tree.label, instance.letter(atom)) for atom in atoms)]

    def record(self) -> Record:
        return Record(**{label.text: value for label, value in self.values() if isinstance(label, Name)})

    def steps(self, argument: Argument) -> Steps:
        theory, claim, values = argument.theory, self.claim, self.values()
        theory.work = 0
        yield from argument.steps(tuple(theory.answer(x).shown for x in self.letters() if isinstance(x, Mean | Covariance)))
        here = [self.instance.for_checker()]

        def worked(tree: Node, value: Matrix) -> Chain:
            return chain(tree, "=", op.as_scalar(value), instances=here)

        if values:
            sizes = [relation(name, "=", x) for name, x in values if not isinstance(x, Matrix)]
            taken = sizes + ["these matrices"] * (len(sizes) < len(values))
            meets = ", which meet the assumptions" * bool(theory.assumed)
            yield step("Take {}{}.", listing(taken), meets)
            yield from (equal(name, x, status="definition") for name, x in values if isinstance(x, Matrix))
            yield from (worked(a.tree, self.instance.value(b.poly)) for a, b in theory.assumed if a.letters)
        yield step("Work out each side.")
        for x in self.letters():
            is_named = isinstance(x, Generalized) or (isinstance(x, Defined) and x.entries is None)
            if is_named and not any(x.tree is tree for tree in claim.trees):
                yield worked(x.tree, self.instance.letter(x))
        yield from (worked(*pair) for pair in zip(claim.trees, self.sides, strict=True) if not (isinstance(pair[0], Value) and exact.is_real(pair[0].value)))
        yield from self._failure()

    def _failure(self) -> Steps:
        left, right = map(op.as_scalar, self.sides)
        operator, gap = self.claim.operator, self.gap
        if gap.size == 1:
            opposite = {"=": "≠", "≥": "<", ">": "≤", "≤": ">", "<": "≥"}[operator]
            yield conclude("So it is false: {}.", chain(left, opposite, right))
        elif operator == "=":
            i, j = divmod(next(i for i, entry in enumerate(gap.entries) if entry != 0), gap.width)
            differs = chain(left.at(i, j), "≠", (right if right.shape == left.shape else right.T).at(i, j))
            yield conclude("So it is false: in row {}, column {}, {}.", i + 1, j + 1, differs)
        elif gap != gap.T:
            D = named("D", gap)
            yield step("Only symmetric matrices are ordered, and the difference $D$ is not one.")
            yield chain(D, "=", gap, "≠", D.T)
            yield conclude("So it is false.")
        else:
            x = named("x", negative_direction(gap) or exact.null_basis(gap)[0])
            D, form = named("D", gap), x.value.dot(gap @ x.value)
            yield step("The difference $D$ is not positive {}definite.", "semi" * (form != 0))
            yield from (equal(part, part.value, status="definition") for part in (D, x))
            yield chain(x.T * D * x, "=", form, *["<", spell(0)] * (form != 0))
            yield conclude("So it is false.")


def _is_met(operator: str, gap: Matrix) -> bool:
    if operator == "=":
        return not any(map(exact.sign, gap.entries))
    if gap.size == 1:
        return exact.sign(gap.at(0)) in ((1,) if operator in "<>" else (0, 1))
    if gap != gap.T or negative_direction(gap) is not None:
        return False
    return operator in "≤≥" or gap.rank() == gap.height
