"""The action against Sage's isogenies, and at toy size against the whole class group."""

from collections import Counter
from functools import partial

from isokat import _sage
from isokat.checks.levels import Location, locate
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep
from isokat.class_groups import forms
from isokat.families.csidh import oracle as oracles
from isokat.families.csidh.checks.curves import home
from isokat.fields.finite import prime_field
from isokat.protocols.class_group import ClassGroup
from isokat.protocols.csidh import CSIDH

MAX_EXHAUSTIVE_PRIME = 2**14

_MAX_TEXTBOOK_DEGREE = 1000


def action_steps(csidh: CSIDH) -> list[CheckStep]:
    """Return the comparison with Sage, and for a toy set the exhaustive checks."""
    steps: list[CheckStep] = [partial(_against_sage, csidh)]
    if csidh.parameters.p < MAX_EXHAUSTIVE_PRIME:
        steps.append(partial(_exhaustively, csidh))
    return steps


def _against_sage(csidh: CSIDH) -> list[Check]:
    """This fixes the direction, which no relation can: the inverse action satisfies them all."""
    parameters = csidh.parameters
    affordable = [ell for ell in parameters.primes if ell < _MAX_TEXTBOOK_DEGREE]
    degrees = affordable or parameters.primes[:1]
    steps = {degrees[-1]: 1, degrees[len(degrees) // 2]: -1, degrees[0]: 2}
    key = [steps.get(ell, 0) for ell in parameters.primes]
    expected = oracles.textbook_action(parameters, parameters.start, key)
    agrees = csidh.action(parameters.start, key) == expected
    walk = ", ".join(f"{e:+} at {ell}" for ell, e in sorted(steps.items()))
    evidence = f"the key {walk} gives {'the same' if agrees else 'another'} curve"
    method = "Sage's isogenies on full points"
    return [proved("the action of one key", agrees, method, evidence)]


def _exhaustively(csidh: CSIDH) -> list[Check]:
    parameters, pari = csidh.parameters, _sage.pari
    p, F = parameters.p, prime_field(parameters.p)
    places = {
        A: locate(F(A))
        for A in range(p)
        if A not in (2, p - 2) and pari.ellinit([0, A, 0, 1, 0], p).ellcard() == p + 1
    }
    curves = {A for A, place in places.items() if place == home(parameters)}
    accepted = {A for A in range(p) if csidh.validate(A)}
    evidence = (
        f"{len(accepted)} of {p} coefficients accepted, {len(accepted ^ curves)} wrongly judged"
    )
    method = "PARI's point count of every curve"
    validation = proved("key validation", accepted == curves, method, evidence)
    return [_census(p, Counter(places.values())), validation, *_orbit(csidh, curves)]


def _census(p: int, found: Counter[Location]) -> Check:
    """For p = 3 mod 8 the curves of the surface have no Montgomery model."""
    expected = {Location("floor"): int(_sage.pari(-4 * p).qfbclassno())}
    if p % 8 == 7:
        expected |= {Location("surface", i): int(_sage.pari(-p).qfbclassno()) for i in (1, 2)}
    evidence = "; ".join(f"{found[place]} (h = {h}) on {place}" for place, h in expected.items())
    name, method = "the number of curves is the class number", "every A, against PARI's qfbclassno"
    return proved(name, found == expected, method, evidence)


def _orbit(csidh: CSIDH, curves: set[int]) -> list[Check]:
    """Walk the classes and the curves side by side, along every ideal and its inverse."""
    parameters, group = csidh.parameters, ClassGroup(csidh.parameters)
    D, n = group.discriminant, len(parameters.primes)
    keys = [tuple(s * (i == j) for j in range(n)) for i in range(n) for s in (1, -1)]
    ideals = [forms.key_form(D, parameters.primes, key) for key in keys]
    curve_of = {forms.principal_form(D): parameters.start}
    queue, steps, mismatches = list(curve_of), 0, 0
    for form in queue:
        if not csidh.validate(curve_of[form]):
            mismatches += 1
            continue
        images = csidh.actions((curve_of[form], key) for key in keys)
        for ideal, image in zip(ideals, images, strict=True):
            if form * ideal not in curve_of:
                queue.append(form * ideal)
            steps += 1
            mismatches += curve_of.setdefault(form * ideal, image) != image
    evidence = f"{mismatches} mismatches in {steps} steps"
    name, method = "composing forms matches composing isogenies", "every class and ideal"
    composition = proved(name, not mismatches, method, evidence)

    reached, index = set(curve_of.values()), group.class_number // group.generated_order
    is_free = reached <= curves and len(reached) == len(curve_of)
    evidence = f"{len(curve_of)} classes give {len(reached)} of the {len(curves)} curves"
    name = "the action is free and transitive"
    if index > 1:
        name = f"the action is free, and these ideals leave {index} orbits"
    passed = is_free and len(reached) * index == len(curves)
    return [composition, proved(name, passed, "every class", evidence)]
