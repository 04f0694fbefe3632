"""The checks of an SQIsign set: its prime, its chain's length and its fixed basis."""

from functools import partial

from isokat import _sage
from isokat.base.standing import Standing
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved
from isokat.checks.steps import CheckStep, Options
from isokat.fields.finite import from_value, quadratic_field
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign import SQIsign


def checks(parameters: SqisignParameters, options: Options) -> list[CheckStep]:
    """Return the steps."""
    return [
        lambda: [check_prime(parameters.p)],
        partial(_sizes, parameters),
        partial(_fixed_basis, parameters),
        partial(_signature, parameters, options.backend),
    ]


def _sizes(parameters: SqisignParameters) -> list[Check]:
    lam, e, f = parameters.challenge_bits, parameters.response_bits, parameters.f
    long_enough = 2 ** (4 * (e - 1)) >= 2**lam * parameters.p**2
    return [
        proved(name, passed, "arithmetic", f"lambda = {lam}, e = {e}, f = {f}")
        for name, passed in (
            ("the curves have the torsion for both chains", max(lam, e) + 2 <= f),
            ("e - 1 is at least (lambda + 2 log2 p) / 4", long_enough),
        )
    ]


@_sage.without_primality_proofs()
def _fixed_basis(parameters: SqisignParameters) -> list[Check]:
    F, (_, f, *xs) = quadratic_field(parameters.p), parameters.torsion
    E = _sage.EllipticCurve(F, [1, 0])
    U, V = (2 ** (f - 1) * E.lift_x(from_value(F, x)) for x in xs)
    is_basis = U != V and all(T and not 2 * T for T in (U, V))
    method = "Sage's group law"
    return [
        proved("P0 and Q0 are a basis", is_basis, method, f"of E_0[2^{f}]"),
        proved("Q0 lies over (0, 0)", V[0] == 0, method, f"[2^{f - 1}]Q0"),
    ]


def _signature(parameters: SqisignParameters, backend: str) -> list[Check]:
    signer, sqisign = SQIsign(parameters), SQIsign(parameters, backend=backend)
    secret, public = signer.keygen("check")
    signature = signer.sign(secret, b"", "check")
    verdicts = sqisign.verify_many((public, text, signature) for text in (b"", b"\0"))
    name, evidence = "a signature verifies, for its message alone", f"{len(signature)} bytes"
    return [Check(name, verdicts == [True, False], Standing.PROBABLE, "one signature", evidence)]
