"""The checks of a CSURF set, and of one of its public keys."""

from functools import partial
from typing import Any

from isokat import _sage
from isokat.base.integers import parse_integer
from isokat.base.randomness import Stream
from isokat.checks.identities import formula_proofs as csidh_proofs
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved, sampled
from isokat.checks.steps import CheckStep, Options
from isokat.families.csurf.checks.formulas import formula_proofs
from isokat.fields.finite import prime_field
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.families.csurf import CsurfParameters
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.csurf import ALGORITHMS, CSURF
from isokat.protocols.csidh.keys import read_residue


def checks(parameters: CsurfParameters, options: Options) -> list[CheckStep]:
    """Check the prime, the formulas and the action. Nothing is run on a composite p."""
    foundation = _foundation(parameters)
    if not all(foundation):
        return [partial(list, foundation)]
    csurf = CSURF(parameters, backend=options.backend)
    walks = (partial(check, csurf) for check in (_against_sage, _algorithms, _against_heo))
    start = partial(_curve, csurf, 0, "the start curve")
    return [partial(list, foundation), start, csidh_proofs, formula_proofs, *walks]


def curve_checks(parameters: CsurfParameters, curve: Any, options: Options) -> list[CheckStep]:
    """Check that a coefficient is a valid public key, and that the backend's validation agrees."""
    is_text, foundation = isinstance(curve, str), _foundation(parameters)
    a = parse_integer(curve, "the curve's a") if is_text else read_residue(curve, parameters.p, "a")
    if not all(foundation):
        return [partial(list, foundation)]
    csurf = CSURF(parameters, backend=options.backend)
    return [partial(list, foundation), partial(_curve, csurf, a, "the curve")]


def _foundation(parameters: CsurfParameters) -> list[Check]:
    p, primes = parameters.p, parameters.primes
    passed = p % 24 == 23 and all(check_prime(ell) and (p + 1) % ell == 0 for ell in primes)
    evidence = f"p = {p % 24} mod 24, where 23 is needed, and {len(primes)} primes are the degrees"
    return [check_prime(p), proved("shape of p", passed, "division", evidence)]


def _minus_curve(p: int, a: int) -> Any:
    return _sage.EllipticCurve(prime_field(p), [0, a, 0, -1, 0])


@_sage.without_primality_proofs()
def _curve(csurf: CSURF, a: int, subject: str) -> list[Check]:
    p = csurf.parameters.p
    is_reduced = 0 <= a < p
    is_valid = is_reduced and bool(_sage.pari(_minus_curve(p, a)).ellissupersingular())
    found = "supersingular" if is_valid else "ordinary" if is_reduced else "not reduced"
    accepted = csurf.validate(a)
    said = f"it {'accepts' if accepted else 'refuses'} {subject}"
    return [
        proved(f"{subject} is valid", is_valid, "PARI", f"it is {found}"),
        proved("validation agrees", accepted == is_valid, csurf.backend, said),
    ]


@_sage.without_primality_proofs()
def textbook_step(p: int, a: int, ell: int) -> Any:
    """Return the image under the ideal above l, by full points and Sage's `E.isogeny`.

    The group is Z/2 x Z/((p + 1) / 2), so the point of order 2 with halves is a multiple by
    (p + 1) / 4.
    """
    E, stream = _minus_curve(p, a), Stream("textbook step")
    cofactor = (p + 1) // (4 if ell == 2 else ell)
    while True:
        x = E.base_field()(stream.below(p))
        if E.is_x_coord(x) and (K := cofactor * E.lift_x(x)):
            K.set_order(ell, check=False)
            return E.isogeny(K).codomain()


@_sage.without_primality_proofs()
def _against_sage(csurf: CSURF) -> list[Check]:
    p, primes, verdicts = csurf.parameters.p, csurf.parameters.primes, []
    a = csurf.public_key(csurf.random_secret("check"))
    for ell in (2, 2, *primes[:5]):
        image = csurf.action(a, [int(other == ell) for other in primes])
        verdicts.append(textbook_step(p, a, ell).is_isomorphic(_minus_curve(p, image)))
        a = image
    return [sampled("steps match Sage's isogenies", "the smallest primes, over F_p", verdicts)]


def _algorithms(csurf: CSURF) -> list[Check]:
    schemes = [CSURF(csurf.parameters, backend=csurf.backend, algorithm=a) for a in ALGORITHMS]
    keys = [csurf.random_secret(seed) for seed in range(4)]
    verdicts = [len({scheme.public_key(key) for scheme in schemes}) == 1 for key in keys]
    return [sampled("radical isogenies match Velu's", "random keys", verdicts)]


def _against_heo(csurf: CSURF) -> list[Check]:
    floor, start = csurf.parameters.floor, csurf.surface_coefficient(0)
    surface = CsidhParameters(
        "surface", floor.primes, floor.powers, floor.cofactor, start, floor.bounds
    )
    heo = CSIDH(surface, backend=csurf.backend)
    keys = [csurf.random_secret(seed)[1:] for seed in range(2)]
    verdicts = [
        csurf.surface_coefficient(csurf.public_key([0, *key])) == heo.action(start, key)
        for key in keys
    ]
    return [sampled("the odd primes act as in CSIDH on the surface", "random keys", verdicts)]
