"""Try a user's isogeny formula: prove it, run it in a CSIDH action, and count it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.integers import as_integer
from isokat.base.randomness import Seed
from isokat.base.standing import Standing
from isokat.base.tables import Table, Tabular
from isokat.checks.proofs import GenericIsogeny, Identity, indeterminates, prove, require_odd_prime
from isokat.checks.results import Check, CheckReport
from isokat.curves.formula import Formula, WrongFormulaError
from isokat.curves.xline import DoublingConstants, XPoint
from isokat.fields.counting import Cost
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.counting import CountedAction, count_action
from isokat.protocols.inputs import read_list

MAX_DEGREE = 11


def prove_formula(formula: Formula, degrees: Iterable[int] = (3, 5, 7)) -> list[Check]:
    """Prove a formula against Velu's for every curve and kernel of each odd prime degree.

    >>> from isokat.curves.image_curve import by_castryck
    >>> [check.passed for check in prove_formula(Formula(by_castryck), [3, 5])]
    [True, True]
    """
    if not isinstance(formula, Formula) or not (formula.image_curve or formula.evaluate):
        raise InputError(f"give a Formula with image_curve or evaluate, not {brief(formula)}")
    listed = [as_integer(ell, "each degree") for ell in read_list(degrees, "degrees")]
    for ell in listed:
        require_odd_prime(ell)
        if ell > MAX_DEGREE:
            raise LimitError(f"formula proofs are limited to degree {MAX_DEGREE}")
    return [check for ell in listed for check in _proofs(formula, ell)]


def _proofs(formula: Formula, ell: int) -> list[Check]:
    """Each input has a scale of its own, so that no proof leans on Z = 1 or on the ladder's Z."""
    a, k, x, s, u, *scales = indeterminates(
        "a k x s u " + " ".join(f"t{i}" for i in range(ell // 2))
    )
    truth, curve = GenericIsogeny(ell, a, k), DoublingConstants((a + 2) * s, 4 * s)
    kernel = [
        XPoint(x_i.numerator() * t, x_i.denominator() * t)
        for x_i, t in zip(truth.xs, scales, strict=True)
    ]
    identities: dict[str, Callable[[], list[Identity]]] = {}
    if formula.image_curve:
        image = (truth.image_coefficient + 2) / 4
        identities["image curve"] = lambda: [(formula.image(curve, kernel), image)]
    if formula.evaluate:
        P = XPoint(x * u, u)
        identities["evaluation"] = lambda: [(formula.push(P, kernel), truth.image_x(x))]
    return [
        prove(f"degree {ell}: {name}", "Velu", found, modulo=truth.relation)
        for name, found in identities.items()
    ]


@dataclass(frozen=True, repr=False)
class FormulaTrial(Tabular):
    """The `checks`, and one action on the same points with the user's formula and without it.

    `own` is None if the formula went wrong in the action.
    """

    checks: Sequence[Check]
    own: CountedAction | None
    built_in: CountedAction

    @property
    def passed(self) -> bool:
        """Whether every check passed."""
        return all(self.checks)

    def __bool__(self) -> bool:
        return self.passed

    def tables(self) -> Sequence[Table]:
        actions = {"yours": self.own, "built in": self.built_in}
        rows = [(name, *vars(run.cost.total).values()) for name, run in actions.items() if run]
        costs = Table("one action, on the same points", ("formula", *vars(Cost())), rows)
        return [*CheckReport("the formula", self.checks).tables(), costs]


def try_formula(
    formula: Formula,
    csidh: CSIDH,
    exponents: Any = None,
    *,
    degrees: Iterable[int] = (3, 5, 7),
    seed: Seed = "",
) -> FormulaTrial:
    """Prove a formula, and count it inside the scheme's algorithm beside the built-in one.

    `seed` chooses the random points, which both runs share, and the key if none is given.
    """
    checks = prove_formula(formula, degrees)
    if not isinstance(csidh, CSIDH):
        raise InputError(f"try_formula takes a CSIDH object second, not {brief(csidh)}")
    key = csidh.random_secret(seed) if exponents is None else exponents
    built_in, own = count_action(csidh, key, seed=seed), None
    if not (steps := sum(step.kind == "isogeny" for step in built_in.trace)):
        raise InputError("this key takes no isogeny, so it cannot try a formula; give another")
    try:
        own = count_action(csidh, key, seed=seed, formula=formula)
        passed, evidence = own.A == built_in.A, f"{steps} isogenies, the real ones compared"
    except WrongFormulaError as error:
        passed, evidence = False, str(error)
    except ZeroDivisionError:
        passed, evidence = False, "it divides by zero"
    standing = Standing.PROBABLE if passed else Standing.PROVED
    action = Check("the action is right", passed, standing, "one key", evidence)
    return FormulaTrial([*checks, action], own if passed else None, built_in)
