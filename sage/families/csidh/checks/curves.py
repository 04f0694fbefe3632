"""Whether one coefficient is a valid public key of a set, and if not, why."""

from functools import partial

from isokat import _sage
from isokat.base.errors import brief
from isokat.base.integers import is_smooth
from isokat.checks.levels import Location, locate
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep
from isokat.checks.supersingularity import by_isogeny_walk, by_point_order, supersingularity_checks
from isokat.curves.weierstrass import WeierstrassCurve
from isokat.fields.finite import prime_field, square_root
from isokat.fields.ring import Element
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.csidh import CSIDH


def curve_steps(parameters: CsidhParameters, A: int, subject: str) -> list[CheckStep]:
    """Check the coefficient, supersingularity by every test, and the level."""
    well_formed = _well_formed(parameters.p, A, subject)
    steps: list[CheckStep] = [partial(list, [well_formed])]
    if well_formed:
        steps.append(partial(_supersingular_and_placed, parameters, A, subject))
    return steps


def is_valid(parameters: CsidhParameters, A: int) -> bool:
    """Decide by the quickest of those checks."""
    if not _well_formed(parameters.p, A, ""):
        return False
    a = prime_field(parameters.p)(A)
    test = by_point_order if is_smooth(parameters.cofactor) else by_isogeny_walk
    return test(a).passed and locate(a) == home(parameters)


def home(parameters: CsidhParameters) -> Location:
    """Return where the set's public keys lie."""
    return Location("surface", 1) if parameters.on_surface else Location("floor")


def validation_agrees(csidh: CSIDH, A: int) -> list[Check]:
    """Compare the backend's own verdict with that of these checks."""
    accepted = csidh.validate(A)
    agrees = accepted == is_valid(csidh.parameters, A)
    evidence = f"it {'accepts' if accepted else 'refuses'} the curve"
    method = f"validate on the {csidh.backend} backend"
    return [proved("key validation agrees", agrees, method, evidence)]


def _well_formed(p: int, A: int, subject: str) -> Check:
    passed, evidence = False, "0 <= A < p and A^2 != 4"
    if not 0 <= A < p:
        evidence = f"unreduced, as A = {brief(A)} does not lie in [0, p)"
    elif A in (2, p - 2):
        evidence = f"singular, as the witness x = {-1 if A == 2 else 1} is a double root"
    else:
        passed = True
    name = f"{subject} is reduced and not singular"
    return proved(name, passed, "comparison", evidence)


@_sage.without_primality_proofs()
def _supersingular_and_placed(parameters: CsidhParameters, A: int, subject: str) -> list[Check]:
    a = prime_field(parameters.p)(A)
    tests = supersingularity_checks(a, subject)
    return [*tests, _placed(a, home(parameters), subject)] if any(tests) else tests


def _placed(a: Element, wanted: Location, subject: str) -> Check:
    found = locate(a)
    if found.level == "floor":
        reason = "A^2 - 4 is not a square"
    else:
        reason = f"A + 2 and A - 2 are {'squares' if found.orbit == 2 else 'not squares'}"
    if found == wanted:
        evidence = reason
    elif found.level == wanted.level:
        models = WeierstrassCurve(a, a**0, 0 * a).montgomery_coefficients()
        [other] = (model for model in models if model != a)
        evidence = f"wrong orbit, as {reason}; in orbit 1 the same curve has A = {other}"
    else:
        evidence = f"wrong level, as {reason}: it lies on {found}"
        if found.level == "surface":
            evidence += f", and the witness x = {(square_root(a**2 - 4) - a) / 2} has order 2"
    name = f"{subject} lies on {wanted}"
    return proved(name, found == wanted, "Legendre symbols", evidence)
