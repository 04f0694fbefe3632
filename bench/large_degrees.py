"""`make bench`: `Isogeny` at large prime degrees, against Sage's `velusqrt`, in interleaved rounds.

Each side builds the isogeny with its Sage codomain, and maps one point. Sage alone is told the
kernel's order. The curve is the same at every degree.
"""

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from itertools import count
from math import log, prod
from statistics import median
from typing import Any

from isokat import _sage
from isokat.base.timing import interleave, ratio
from isokat.isogenies import Isogeny

DEGREES = {16: 2**16 - 15, 18: 2**18 - 5, 20: 2**20 - 3, 22: 2**22 - 3, 24: 2**24 - 3}
TARGET_BITS, TARGET = 22, 0.2


def supersingular_curve(field_degree: int) -> Any:
    """Return y^2 = x^3 + 6 x^2 + x, for a p of 256 bits such that every degree divides p + 1."""
    step = 4 * prod(DEGREES.values())
    p = next(n for n in count(2**255 // step * step + step - 1, step) if _sage.is_pseudoprime(n))
    field = _sage.GF(p) if field_degree == 1 else _sage.GF((p, 2), "i", modulus=[1, 0, 1])
    E = _sage.EllipticCurve(field, [0, 6, 0, 1, 0])
    E.set_order((p + 1) ** field_degree)
    return E


def invariants(build: Callable[[int], Any], R: Any, k: int) -> tuple[Any, Any]:
    """Return what no change of the codomain's model alters."""
    phi = build(k)
    image = phi.codomain()
    return image.j_invariant(), (12 * phi(R)[0] + image.b2()) * image.c4() / image.c6()


def race(E: Any, degree: int, rounds: int) -> list[list[float]]:
    """Return our seconds and Sage's in each round, once they agree on an answer."""
    cofactor, R = (E.base_ring().characteristic() + 1) // degree, E.random_point()
    K = next(K for _ in count() if (K := cofactor * E.random_point()))
    kernels = [k * K for k in range(1, rounds + 2)]
    bare = [E(*T.xy()) for T in kernels]
    for T in kernels:
        T.set_order(degree)
    ours = partial(invariants, lambda k: Isogeny(E, bare[k]), R)
    sages = partial(invariants, lambda k: E.isogeny(kernels[k], algorithm="velusqrt"), R)
    if ours(rounds) != sages(rounds):
        raise SystemExit(f"degree {degree}: our answer differs from Sage's")
    return list(interleave({"ours": ours, "Sage": sages}, rounds).values())


@_sage.without_primality_proofs()
def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    for field_degree, name in (1, "F_p"), (2, "F_p^2"):
        E, seconds = supersingular_curve(field_degree), {}
        print(f"\n| Prime degree, over {name} | Ours, ms | Sage, ms | Ratio | At most |")
        print("|---" * 5 + "|")
        for bits, degree in DEGREES.items():
            ours, sages = race(E, degree, rounds)
            seconds[degree], result = median(ours), ratio(ours, sages).median
            verdict = f"{TARGET}, {'met' if result <= TARGET else 'MISSED'}" * (bits == TARGET_BITS)
            times = f"{1000 * median(ours):,.1f} | {1000 * median(sages):,.0f}"
            print(f"| near 2^{bits} | {times} | {result:.3f} | {verdict} |", flush=True)
        least, most = min(seconds), max(seconds)
        power = log(seconds[most] / seconds[least], most / least)
        verdict = "met" if power < 1 else "MISSED"
        print(f"\nOur time grows as the degree to the power {power:.2f}; below 1, {verdict}.")


if __name__ == "__main__":
    main()
