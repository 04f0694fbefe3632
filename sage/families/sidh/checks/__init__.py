"""The checks of an SIDH set, which serve SIKE and eSIDH as they are."""

from functools import partial
from typing import Any

from isokat import _sage
from isokat.base.integers import characteristic, parse_integer
from isokat.checks.certificates import walk_certificate
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved, sampled
from isokat.checks.steps import CheckStep, Options
from isokat.checks.supersingularity import supersingularity_checks
from isokat.families.sidh import oracle as sidh_oracle
from isokat.families.sidh.checks.formulas import formula_proofs
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families import esidh, sidh, sike
from isokat.parameters.families.sidh import SIDES, SidhParameters, other_side
from isokat.protocols.inputs import read_element
from isokat.protocols.sidh import SIDH
from isokat.protocols.sidh.keys import decode_public

# Sage's isogenies take seconds on larger fields, so there they wait for `--slow`.
QUICK_BITS = 128


def checks(parameters: SidhParameters, options: Options) -> list[CheckStep]:
    """Return the steps: the prime, the start curve, the bases, the formulas and an exchange."""
    steps: list[CheckStep] = [
        lambda: [check_prime(parameters.p)],
        lambda: _curve(_read_curve(parameters, parameters.start_curve), "the start curve"),
        *(partial(_basis, parameters, side) for side in SIDES),
    ]
    built_in = parameters in (*sidh.SETS, *sike.SETS, *esidh.SETS)
    if built_in and parameters.name not in esidh.AUTHORS_SETS:
        steps += [partial(_rule, parameters, side) for side in SIDES]
    steps.append(formula_proofs)
    if options.slow or parameters.p.bit_length() <= QUICK_BITS:
        steps.append(partial(exchange_check, parameters, options.backend))
    return steps


def notes(parameters: SidhParameters) -> list[str]:
    """Say what passing does not mean, and where the set departs from its source."""
    found = [
        "The scheme is broken: Castryck and Decru, Maino and Martindale, and Robert (2022) "
        "recover secrets from public keys."
    ]
    if parameters.name == "esidh-p1013":
        found.append("It has 2^513: with the 2^512 of our copy of the slides, 11 divides p.")
    return found


def _read_curve(parameters: SidhParameters, curve: Any) -> Any:
    """Return a Sage curve or its A. One over a user's F_p^2 stays there, and needs no root."""
    p = parameters.p
    if hasattr(curve, "a_invariants"):
        read_element(curve.base_ring().one(), p, "the curve")
        return curve
    if characteristic(curve) == p and curve.parent().order() == p * p:
        return curve
    if isinstance(curve, str):
        parts = [parse_integer(part, "the curve's A") for part in curve.strip("[]() ").split(",")]
        curve = parts[0] if len(parts) == 1 else parts
    return from_value(quadratic_field(p), read_element(curve, p, "the curve's A"))


def curve_checks(parameters: SidhParameters, curve: Any, options: Options) -> list[CheckStep]:
    """Check that a curve is supersingular. As text, its A is "real" or "real,imaginary"."""
    read = _read_curve(parameters, curve)
    return [lambda: [check_prime(parameters.p)], partial(_curve, read, "the curve")]


def certificate(parameters: SidhParameters, curve: Any) -> str:
    """Return a script that proves a curve supersingular, by default the start curve."""
    read = _read_curve(parameters, parameters.start_curve if curve is None else curve)
    return walk_certificate(read)


def _curve(curve: Any, subject: str) -> list[Check]:
    if not hasattr(curve, "a_invariants") and curve**2 == 4:
        return [proved(f"{subject} is not singular", False, "A^2", "it is 4")]
    return supersingularity_checks(curve, subject)


@_sage.without_primality_proofs()
def _basis(parameters: SidhParameters, name: str) -> list[Check]:
    side = parameters.side(name)
    points = sidh_oracle.lift_basis(sidh_oracle.start_curve(parameters), side.basis)
    order = " * ".join(f"{ell}^{e}" for ell, e in side.powers)
    passed, evidence = False, "the three x are not those of P, Q and P - Q on the start curve"
    if points and any(side.order * point for point in points):
        evidence = f"{order} does not kill both points"
    elif points:
        pairing = points[0].weil_pairing(points[1], side.order)
        passed = all(pairing ** (side.order // ell) != 1 for ell, _ in side.powers)
        evidence = f"e(P, Q) has order {'' if passed else 'less than '}{order}"
    return [proved(f"side {name} has a basis", passed, "Weil pairing", evidence)]


@_sage.without_primality_proofs()
def _rule(parameters: SidhParameters, name: str) -> list[Check]:
    side = parameters.side(name)
    passed = sidh.basis_by_rule(parameters.p, parameters.start, side.powers) == side.basis
    evidence = f"the stored coordinates {'are' if passed else 'are not'} the derived ones"
    title = f"side {name}'s basis follows the rule"
    return [proved(title, passed, "least offsets, even roots", evidence)]


def exchange_check(parameters: SidhParameters, backend: str) -> list[Check]:
    """Compare both public keys and both shared secrets of one exchange with Sage's isogenies."""
    name, method = "exchanges match Sage's isogenies", "one pair of keys"
    if not all(check for side in SIDES for check in _basis(parameters, side)):
        return [proved(name, False, method, "there is none without two bases")]
    scheme, verdicts = SIDH(parameters, backend=backend), []
    secrets = {side: scheme.random_secret(side, seed="check") for side in SIDES}
    for side in SIDES:
        public, other = scheme.public_key(side, secrets[side]), other_side(side)
        key = sidh_oracle.textbook_key(parameters, side, secrets[side])
        shared = sidh_oracle.textbook_shared_secret(parameters, other, secrets[other], key)
        verdicts += [
            sidh_oracle.is_same_key(key, decode_public(public, parameters)),
            scheme.shared_secret(other, secrets[other], public) == shared,
        ]
    return [sampled(name, method, verdicts, "keys and secrets")]
