"""What anyone can compute of a signer's inner values from a signature: A_com, A_chl and q."""

from isokat.backends.theta import Product
from isokat.backends.together import alone
from isokat.backends.torsion_loops import TorsionBasis
from isokat.fields.encoding import Pair
from isokat.protocols.sqisign.backend import Verifier
from isokat.protocols.sqisign.format import Claim
from isokat.protocols.sqisign.rules import numbered_rules
from isokat.protocols.sqisign.signer import OfficialSigner


@numbered_rules()
def commitment_of(verifier: Verifier, claim: Claim) -> Pair:
    """Return the A_com that `verify` would hash, whether or not c is that hash."""
    A_pk, hint_pk, A_aux, M, c, hint_aux, hint_chl = claim
    A_chl = alone(verifier.challenge_curves, (A_pk, hint_pk, c))
    return alone(verifier.commitment_curves, (A_chl, hint_chl, A_aux, hint_aux, tuple(M)))


def degree_of(signer: OfficialSigner, claim: Claim) -> int:
    """Return the degree q of the response, for a claim that has a commitment.

    The verifier's chain takes E_chl to E_com, and raises the Weil pairing to the power q.
    """
    verifier, start, n = signer.verifier, signer.start, signer.e + 2
    A_chl = alone(verifier.challenge_curves, (claim.A_pk, claim.hint_pk, claim.c))
    basis = TorsionBasis(A_chl, *verifier.basis(A_chl, n, claim.hint_chl))
    P_aux, Q_aux, _ = verifier.basis(claim.A_aux, n, claim.hint_aux)
    _, P, Q, _ = start.applied(claim.M, basis)
    end = start.split(Product(A_chl, claim.A_aux, (P, P_aux), (Q, Q_aux), basis[1:]), signer.e)
    before, after = signer.torsion.pairing_exponents([basis, start.on_factor(end)], start.batch)
    return after * pow(before, -1, 1 << n) % (1 << n)
