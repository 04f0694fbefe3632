"""SIDH at p434 and `Isogeny` against Sage's isogenies, and a batch against single keys."""

from collections.abc import Callable
from functools import partial
from typing import Any

from isokat import _sage
from isokat.benchmarks.running import Contest
from isokat.curves.morphisms import elliptic_curve
from isokat.families.sidh.oracle import textbook_key, textbook_shared_secret
from isokat.fields.finite import quadratic_field
from isokat.protocols.sidh import SIDH

_BATCH = 256
_SMOOTH, _KERNELS = 2**128 * 3**80, 16


def contests() -> list[Contest]:
    """Round k uses the uniform keys with seed k."""
    sidh = SIDH("sidh-p434")
    alice = sidh.random_secret("a", seed="alice")
    public, points = sidh.public_key("a", alice), textbook_key(sidh.parameters, "a", alice)

    def secrets(k: int) -> list[tuple[int, ...]]:
        return [sidh.random_secret("b", seed=k * _BATCH + index) for index in range(_BATCH)]

    return [
        Contest(
            "sidh-p434 shared secret, side b",
            lambda k: sidh.shared_secret("b", sidh.random_secret("b", k), public),
            "E.isogeny, factored",
            lambda k: textbook_shared_secret(
                sidh.parameters, "b", sidh.random_secret("b", k), points
            ),
        ),
        Contest(
            f"sidh-p434 public keys, side b, a batch of {_BATCH}",
            lambda k: sidh.public_keys("b", secrets(k)),
            "one at a time",
            lambda k: [sidh.public_key("b", secret) for secret in secrets(k)],
        ),
        _own_curve("2^128 3^80", _SMOOTH, "factored"),
        _own_curve("10007", 10007, "velusqrt"),
    ]


@_sage.own_settings()
def _own_curve(name: str, degree: int, algorithm: str) -> Contest:
    """Build an isogeny with its Sage codomain, and map one point. Sage alone is told the order."""
    from isokat.isogenies import Isogeny, torsion_basis  # which loads Sage

    p = _SMOOTH * 10007 * 154 - 1
    E = elliptic_curve(quadratic_field(p)(6))
    E.set_order((p + 1) ** 2)
    (P, Q), (R, _) = torsion_basis(E, degree), torsion_basis(E, p + 1)
    kernels = [P + k * Q for k in range(_KERNELS)]
    bare = [E(*K.xy()) for K in kernels]
    for K in kernels:
        K.set_order(degree)

    @_sage.own_settings()
    def run(build: Callable[[int], Any], k: int) -> object:
        """Return what no change of model alters."""
        phi = build(k % _KERNELS)
        image = phi.codomain()
        return image.j_invariant(), (12 * phi(R)[0] + image.b2()) * image.c4() / image.c6()

    return Contest(
        f"Isogeny of degree {name} over F_p^2, 276 bits, and one point",
        partial(run, lambda k: Isogeny(E, bare[k])),
        f"E.isogeny, {algorithm}",
        partial(run, lambda k: E.isogeny(kernels[k], algorithm=algorithm)),
    )
