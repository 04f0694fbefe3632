"""The curves of SQIsign 3.0's verification, for one signature.

The challenge c selects an isogeny E_pk -> E_chl. The signature describes one from E_com to E_chl,
inside a chain of (2,2)-isogenies E_chl x E_aux -> E_com x E'.

See Basso et al., "SQIsign2D-West: The Fast, the Small, and the Safer" (IACR ePrint 2024/760).
"""

from collections.abc import Sequence

from isokat.base.errors import RefusedError
from isokat.base.notes import Note, unnoted
from isokat.curves import hinted_basis
from isokat.curves.basis import three_point_ladder
from isokat.curves.hinted_basis import Torsion
from isokat.curves.strategy import optimal_strategy
from isokat.curves.theta.canonical_model import canonical_coefficient
from isokat.curves.theta.chain import split_chain
from isokat.curves.x_isogenies import multiply_repeatedly
from isokat.curves.xline import Curve, Points, XPoint, montgomery_curve, multiply, x_double
from isokat.fields.ring import Element

__all__ = ["challenge_curve", "commitment_curve"]

WRONG_CHALLENGE_KERNEL = "R6: the challenge's kernel lacks its order, or lies over (0, 0)"
EVEN_COLUMN = "R7: a column of the matrix is even"


def four_isogeny_image(P: XPoint[Element], w: Element) -> XPoint[Element]:
    """Map P to A' = 2 - 4 w^4, by the kernel whose generator has x = w. Cost: 8M + 3S + 7a."""
    X, Z = P
    v, wX, wZ = w**2 + 1, w * X, w * Z
    return XPoint(X * (wX - Z) ** 2 * (v * X - (wZ + wZ)), Z * (X - wZ) ** 2 * (wX + wX - v * Z))


def challenge_curve(
    A_pk: Element, hint_pk: int, c: int, lam: int, torsion: Torsion, *, note: Note = unnoted
) -> Element:
    """Return the canonical A_chl, which is 2^lambda away from the key's curve."""
    F = A_pk.parent()
    A, E = A_pk, montgomery_curve(F, A_pk)
    P, Q, D = basis_pk = hinted_basis.basis(A_pk, lam + 2, hint_pk, torsion)
    note("basis_pk", basis_pk)
    K = three_point_ladder(c, P, Q, D, E)
    note("challenge_kernel", K)
    T = multiply_repeatedly(2, lam + 1, K, E)
    if not (T.X and T.Z) or x_double(T, E).Z:
        raise RefusedError(WRONG_CHALLENGE_KERNEL)
    stack = [K, multiply_repeatedly(4, 1, K, E)]
    for number, plan in enumerate(optimal_strategy(lam // 2, 1, 1)):
        for times in plan.splits:
            stack.append(multiply_repeatedly(4, times, stack[-1], montgomery_curve(F, A)))
        X, Z = stack.pop()
        w = X / Z
        A, stack = 2 - 4 * w**4, [four_isogeny_image(S, w) for S in stack]
        if number == 0:
            note("challenge_first_kernel", w)
            note("challenge_first_A", A)
    [K] = stack  # of order 4, so (X : Z) is a theta null point
    note("challenge_last_point", K)
    note("challenge_raw_A", A)
    A_chl = canonical_coefficient(K)
    note("A_chl", A_chl)
    return A_chl


def combination(r: int, s: int, basis: Points, n: int, E: Curve) -> XPoint[Element]:
    """Return [r]P + [s]Q for a basis of order 2^n, as [r](P + [s / r]Q)."""
    P, Q, D = basis
    if r % 2 == 0:
        P, Q, r, s = Q, P, s, r
    if r % 2 == 0:
        raise RefusedError(EVEN_COLUMN)
    return multiply(r, three_point_ladder(s * pow(r, -1, 2**n) % 2**n, P, Q, D, E), E)


def commitment_curve(
    A_chl: Element,
    hint_chl: int,
    A_aux: Element,
    hint_aux: int,
    M: Sequence[int],
    e: int,
    torsion: Torsion,
    *,
    note: Note = unnoted,
) -> Element:
    """Return the canonical A_com, the first factor at the end of the response's chain."""
    F, (m0, m1, m2, m3) = A_chl.parent(), M
    E_chl, E_aux = montgomery_curve(F, A_chl), montgomery_curve(F, A_aux)
    basis_chl = hinted_basis.basis(A_chl, e + 2, hint_chl, torsion)
    note("basis_chl", basis_chl)
    P_aux, Q_aux, _ = basis_aux = hinted_basis.basis(A_aux, e + 2, hint_aux, torsion)
    note("basis_aux", basis_aux)
    T1 = combination(m0, m2, basis_chl, e + 2, E_chl), P_aux
    T2 = combination(m1, m3, basis_chl, e + 2, E_chl), Q_aux
    note("response_points", [T1[0], T2[0]])
    product = split_chain((E_chl, E_aux), T1, T2, e, note=note)
    A_other, A_com = product.second, product.first
    note("A_other", A_other)
    note("A_com", A_com)
    return A_com
