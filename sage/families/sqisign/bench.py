"""Verification at level I against the readable code, and SQIsign's tools on a user's curve."""

from collections.abc import Callable
from itertools import accumulate, repeat
from typing import Any

from isokat import _sage
from isokat.benchmarks.running import Contest
from isokat.protocols.sqisign import SQIsign

_E, _INPUTS = 248, 6


def contests() -> list[Contest]:
    """One signature is verified throughout."""
    native, reference = (SQIsign("sqisign-1", backend=name) for name in ("native", "reference"))
    secret, public = native.keygen("benchmark")
    signed = public, b"", native.sign(secret, b"", "benchmark")
    return [
        Contest(
            "sqisign-1 verifying",
            lambda _: native.verify(*signed),
            "the reference backend",
            lambda _: reference.verify(*signed),
        ),
        *_on_own_curve(),
    ]


@_sage.own_settings()
def _on_own_curve() -> list[Contest]:
    """Sage has no chain and no Deuring, so one isogeny of its own is the yardstick for all.

    Round k has an ideal of a prime norm N of 200 bits, which holds an element of norm N (n - N).
    That gamma gives Kani's kernel (N R, gamma(R)). E is the codomain of the first ideal.
    """
    from isokat import isogenies  # which loads Sage

    n, N = 2**_E, _sage.next_prime(2**199)
    D = isogenies.Deuring(5 * n - 1)
    gammas = [isogenies.represent_integer(D.order, N * (n - N), k) for k in range(_INPUTS)]
    ideals = [D.order.left_ideal([gamma, N]) for gamma in gammas]
    (P0, Q0), E = D.basis, D.isogeny(ideals[0]).codomain()
    kernels = [
        [(N * R, int(a) * P0 + int(b) * Q0) for R, (a, b) in zip(D.basis, M.T, strict=True)]
        for M in map(D.matrix, gammas)
    ]
    P, Q = isogenies.torsion_basis(E, n, seed="benchmark")
    multipliers = [(3 ** (150 + k), 5 ** (100 + k)) for k in range(_INPUTS)]
    points = [a * P + b * Q for a, b in multipliers]
    walk = accumulate(repeat(Q), initial=P)

    @_sage.own_settings()
    def yardstick(_: int) -> Any:
        """Each kernel is new, since Sage would keep the curves of an earlier one."""
        (K := next(walk)).set_order(n, check=False)
        return E.isogeny(K, algorithm="factored")

    def contest(work: str, ours: Callable[[int], Any], is_right: Callable[[Any], bool]) -> Contest:
        return Contest(
            f"{work}, p = 5 2^{_E} - 1",
            lambda k: ours(k % _INPUTS),
            f"E.isogeny of degree 2^{_E}, factored",
            yardstick,
            _sage.own_settings()(is_right),
        )

    return [
        contest(
            f"a basis of E[2^{_E}]",
            lambda k: isogenies.torsion_basis(E, n, seed=k),
            lambda basis: basis[0].weil_pairing(basis[1], n) ** (n // 2) == -1,
        ),
        contest(
            "one point's coordinates",
            lambda k: isogenies.coordinates(points[k], P, Q, n),
            lambda found: found == multipliers[0],
        ),
        contest(
            f"a ProductIsogeny with e = {_E}, and its codomain",
            lambda k: isogenies.ProductIsogeny(kernels[k], _E).codomain(),
            lambda factors: any(map(E.is_isomorphic, factors)),
        ),
        contest(
            "an ideal of 200 bits to its isogeny, and two images",
            lambda k: [*map(D.isogeny(ideals[k]), D.basis)],
            lambda images: images[0].weil_pairing(images[1], n) == P0.weil_pairing(Q0, n) ** N,
        ),
    ]
