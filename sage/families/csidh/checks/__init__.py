"""The checks of a CSIDH set, and of one of its public keys."""

from functools import partial
from typing import Any

from isokat.base.integers import is_smooth, parse_integer
from isokat.checks.certificates import gp_certificate
from isokat.checks.identities import formula_proofs
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep, Options
from isokat.checks.supersingularity import NEEDS_FACTORS
from isokat.families.csidh.checks.action import action_steps
from isokat.families.csidh.checks.batches import batch_steps
from isokat.families.csidh.checks.curves import curve_steps, is_valid, validation_agrees
from isokat.families.csidh.checks.group import group_steps
from isokat.fields.finite import prime_field
from isokat.parameters.families.csidh import CsidhParameters
from isokat.protocols.class_group import ClassGroup
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.keys import read_coefficient


def checks(parameters: CsidhParameters, options: Options) -> list[CheckStep]:
    """Check the prime, the start curve, the formulas, the action and the class group.

    What rests on a failed check is left out: an action on an ordinary curve may never end.
    """
    foundation = _foundation(parameters)
    steps: list[CheckStep] = [partial(list, foundation)]
    if not all(foundation):
        return steps
    steps += curve_steps(parameters, parameters.start, "the start curve")
    if not is_valid(parameters, parameters.start):
        return steps
    csidh = CSIDH(parameters, backend=options.backend)
    steps += [formula_proofs, *action_steps(csidh), *batch_steps(csidh)]
    return [*steps, *group_steps(csidh, options)]


def notes(parameters: CsidhParameters) -> list[str]:
    """Compare the key space with the class number, which is a fact and no verdict."""
    left_out = [] if is_smooth(parameters.cofactor) else [f"Left out: {NEEDS_FACTORS}."]
    return [*left_out, f"Key space: {ClassGroup(parameters).key_space().summary()}."]


def curve_checks(parameters: CsidhParameters, curve: Any, options: Options) -> list[CheckStep]:
    """Check that a curve is a valid public key, and that the backend's validation agrees."""
    A, foundation = _coefficient(parameters, curve), _foundation(parameters)
    if not all(foundation):
        return [partial(list, foundation)]
    agreement = partial(validation_agrees, CSIDH(parameters, backend=options.backend), A)
    return [partial(list, foundation), *curve_steps(parameters, A, "the curve"), agreement]


def certificate(parameters: CsidhParameters, curve: Any) -> str:
    """Return the PARI/GP script for a valid public key, or by default for the start curve."""
    A = parameters.start if curve is None else _coefficient(parameters, curve)
    return gp_certificate(prime_field(parameters.p)(CSIDH(parameters).require_valid(A)))


def _coefficient(parameters: CsidhParameters, curve: Any) -> int:
    if isinstance(curve, str):
        return parse_integer(curve, "the curve's A")
    return read_coefficient(curve, parameters.p)


def _foundation(parameters: CsidhParameters) -> list[Check]:
    p, primes = parameters.p, parameters.primes
    faults = [f"{ell} is not an odd prime" for ell in primes if ell == 2 or not check_prime(ell)]
    faults += [f"{ell} does not divide p + 1" for ell in primes if ell and (p + 1) % ell]
    if list(primes) != sorted(set(primes)):
        faults.append("the primes are repeated or out of order")
    if p % 4 != 3:
        faults.append("p is not 3 modulo 4")
    shape = f"p = {p % 8} mod 8, and {len(primes)} distinct odd primes of p + 1 are the degrees"
    evidence = "; ".join(faults) or shape
    return [check_prime(p), proved("shape of p", not faults, "division", evidence)]
