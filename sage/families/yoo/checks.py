"""The checks of an SIDH set, and a signature's rounds against Sage's generic isogenies."""

from functools import partial

from isokat import _sage
from isokat.backends.batching import Batch
from isokat.base.standing import Standing
from isokat.checks.results import Check, sampled
from isokat.checks.steps import CheckStep, Options
from isokat.curves.morphisms import elliptic_curve
from isokat.families.sidh import checks as sidh
from isokat.families.sidh.oracle import isogeny_by, lift_basis, start_curve
from isokat.fields.finite import from_value
from isokat.parameters.families.yoo import YooParameters
from isokat.protocols.sidh.compression import require_found
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.identification import Run


def checks(parameters: YooParameters, options: Options) -> list[CheckStep]:
    """Return SIDH's steps, and then the signature's."""
    steps = sidh.checks(parameters, options)
    steps.append(partial(_signature, parameters, options.backend))
    is_small = parameters.p.bit_length() <= sidh.QUICK_BITS
    if options.slow or is_small:
        steps.append(partial(_rounds, parameters, options.backend, 16 if is_small else 2))
    return steps


@_sage.without_primality_proofs()
def agrees_with_sage(parameters: YooParameters, s: int, run: Run) -> bool:
    """Tell whether a round is the square that full points and `E.isogeny` give.

    Sage goes round the other way from the prover: by phi, and then by phi(R).
    """
    E, N2, N3 = start_curve(parameters), 2**parameters.e2, 3**parameters.e3
    F, ((A1, j2), r, psi_S) = E.base_field(), run
    (P2, Q2), (P3, Q3) = lift_basis(E, parameters.basis_a), lift_basis(E, parameters.basis_b)
    R, S = P2 + r * Q2, P3 + s * Q3
    psi, phi = isogeny_by(R, N2), isogeny_by(S, N3)
    image = psi(S)
    xs = [
        to_ours(image)[0]
        for to_ours in psi.codomain().isomorphisms(elliptic_curve(from_value(F, A1)))
    ]
    E2 = isogeny_by(phi(R), N2).codomain()
    return from_value(F, psi_S) in xs and E2.j_invariant() == from_value(F, j2)


@_sage.without_primality_proofs()
def _coordinates_agree(yoo: Yoo, run: Run) -> bool:
    """Tell whether Sage's [a]R1 + [b]R2 is psi(S)."""
    torsion, batch = yoo.identification.torsion, Batch(yoo.parameters.p, yoo.backend)
    basis = require_found(torsion.bases([run.commitment.A1], batch)[0]).basis
    [[(a, b)]] = torsion.coordinates([basis], [[run.psi_S]], batch)
    F = start_curve(yoo.parameters).base_field()
    points = lift_basis(elliptic_curve(from_value(F, basis.A)), basis[1:])
    return bool(points) and (a * points[0] + b * points[1])[0] == from_value(F, run.psi_S)


def _rounds(parameters: YooParameters, backend: str, count: int) -> list[Check]:
    yoo = Yoo(parameters, backend=backend)
    secret = yoo.random_secret("check")
    scalars = [r for r, _ in yoo.transform.coins(secret, b"", "check")[:count]]
    runs = yoo.identification.commit_all(secret, scalars, Batch(parameters.p, backend))
    s = yoo.identification.read_secret(secret)
    verdicts = {
        "rounds match Sage's isogenies": [agrees_with_sage(parameters, s, run) for run in runs],
        "coordinates match Sage's group law": [_coordinates_agree(yoo, run) for run in runs],
    }
    method = "the first rounds of one signature"
    return [sampled(name, method, agree) for name, agree in verdicts.items()]


def _signature(parameters: YooParameters, backend: str) -> list[Check]:
    yoo = Yoo(parameters, backend=backend)
    secret, public = yoo.keygen("check")
    plain = yoo.sign(secret, b"", "check")
    forms = plain, yoo.compress(plain)
    passed = all(yoo.verify(public, b"", form) for form in forms)
    evidence = f"{len(forms[0])} bytes plain and {len(forms[1])} compressed"
    name = "a signature verifies in both forms"
    return [Check(name, passed, Standing.PROBABLE, "one signature", evidence)]
