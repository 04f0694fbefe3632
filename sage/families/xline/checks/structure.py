"""That a set has the stated construction, orders, eigenvalues and short decompositions."""

from collections.abc import Iterator

from isokat import _sage
from isokat.base.randomness import Stream
from isokat.checks.primality import check_prime
from isokat.checks.results import Check, proved, sampled
from isokat.curves.differential_chains import CHAINS
from isokat.curves.hasegawa import hasegawa_curve, reduce_modulo
from isokat.families.xline.oracle import FullPoints
from isokat.parameters.families.xline import MAX_BITS, XLineParameters
from isokat.protocols.xline import XLineDH
from isokat.protocols.xline.backend import curve_of_set

_SAMPLES = 12


def primes(parameters: XLineParameters) -> list[Check]:
    """Prove p, N and N' prime."""
    numbers = {"p": parameters.p, "N": parameters.N, "N'": parameters.N_twist}
    return [check_prime(n, f"{name} is prime") for name, n in numbers.items()]


@_sage.without_primality_proofs()
def construction(parameters: XLineParameters) -> list[Check]:
    """Check slides 19 and 20, and what the symbolic proofs assume of the constants."""
    E = curve_of_set(parameters, "reference")
    W = reduce_modulo(hasegawa_curve(-1, parameters.s), parameters.p)
    hasegawa = _sage.EllipticCurve([0, 0, 0, W.curve.a4, W.curve.a6])
    return [
        proved(
            "E' is the twist, and the reduction of Hasegawa's curve",
            E.A**2 * (1 + W.t) == 8
            and not E.B.is_square()
            and hasegawa.is_isomorphic(FullPoints(parameters, twist=True).E),
            "Sage's isomorphism test",
            "8 / A^2 = 1 + s i, and B = 12 / A is a non-square",
        ),
        proved(
            "the constants of psi",
            E.rho**2 == -2
            and E.kappa**2 == E.c**3
            and E.B * E.kappa_twist**2 == E.B.conjugate() * E.c**3,
            "field arithmetic",
            "rho^2 = -2, kappa^2 = c^3 and B kappa'^2 = B^p c^3",
        ),
        proved(
            "Elligator 2 applies to E and E'",
            E.A * (E.A**2 - 4) != 0,
            "field arithmetic",
            "A (A^2 - 4) is not 0, and (0, 0) has order 2",
        ),
    ]


@_sage.without_primality_proofs()
def orders_and_eigenvalues(parameters: XLineParameters) -> list[Check]:
    """Check slide 22 on Sage's points, given that N and N' are prime."""
    p, E, found = parameters.p, curve_of_set(parameters, "reference"), []
    for twist, mark, square in (False, "", -2), (True, "'", 2):
        points = FullPoints(parameters, twist=twist)
        G, B, (N, eigenvalue, *_) = points.generator, points.B, points.lattice
        order = points.cofactor * N
        x, y = E.psi((G[0] / B, G[1] / B**2), twist=twist) or (0, 0)
        found += [
            proved(
                f"#E{mark} = {points.cofactor}N{mark}",
                not N * G and 4 * p < N and abs(p**2 + 1 - order) <= 2 * p,
                f"a point of order N{mark}",
                "no other multiple of it lies in Hasse's interval",
            ),
            proved(
                f"psi{mark} has the eigenvalue lambda{mark}",
                tuple(eigenvalue * G) == (B * x, B**2 * y, 1) and eigenvalue**2 % N == square % N,
                "Sage's multiple of a generator",
                f"lambda{mark}^2 = {square} mod N{mark}",
            ),
        ]
    curve = FullPoints(parameters)
    base = curve.lift(parameters.base)
    passed = base and not parameters.N * base
    return [*found, proved("the base point has order N", passed, "Sage's multiple", "on E")]


def decompositions(parameters: XLineParameters) -> Iterator[Check]:
    """Prove the theorem of slide 32, and its like for the twist, from `Decomposition.bounds`."""
    full_size = parameters.p == 2**MAX_BITS - 1
    low, high = (2**127 if full_size else 0), 2**128
    claim = "have exactly 128 bits" if full_size else "are positive"
    for name, lattice in ("E", parameters.decomposition), ("E'", parameters.twist_decomposition):
        (x1, y1), (x2, y2) = lattice.e1, lattice.e2
        is_basis = x1 * y2 - x2 * y1 == lattice.N and not (
            lattice.recompose(x1, y1) or lattice.recompose(x2, y2)
        )
        (a_low, a_high), (b_low, b_high) = lattice.bounds()
        yield proved(
            f"a and b {claim} for every m, on {name}",
            is_basis and low < min(a_low, b_low) and max(a_high, b_high) < high,
            "the corners of Babai's parallelogram",
            f"a lies in [{float(a_low):.4g}, {float(a_high):.4g}] "
            f"and b in [{float(b_low):.4g}, {float(b_high):.4g}]",
        )


@_sage.without_primality_proofs()
def scalar_multiplication(parameters: XLineParameters, backend: str) -> list[Check]:
    """Compare the ladder and the chains with full points, at random x."""
    dh, stream = XLineDH(parameters, backend=backend), Stream("xline check")
    curves = FullPoints(parameters), FullPoints(parameters, twist=True)
    verdicts = []
    for _ in range(_SAMPLES):
        m, x = stream.below(parameters.N), (stream.below(parameters.p), stream.below(parameters.p))
        points = curves[dh.on_twist(x)]
        P, (a, b) = points.lift(x), dh.decompose(m)
        results = {dh.endo(m, x, algorithm=chain) for chain in CHAINS}
        expected = points.x(m * P), {points.x(a * P + b * points.psi(P))}
        verdicts.append((dh.ladder(m, x), results) == expected)
    name, method = f"the {backend} ladder and chains", "Sage's points and its 2-isogeny"
    return [sampled(name, method, verdicts, "random cases")]
