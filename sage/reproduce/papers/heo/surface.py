"""The parameters of section 4.2.1, and Lemma 1 and Theorem 2 on every small prime."""

from collections import Counter
from collections.abc import Iterator
from math import log2

from isokat import _sage
from isokat.backends.line import Line, prime_line
from isokat.base.integers import odd_primes, small_factors
from isokat.curves.xline import y_squared
from isokat.fields.finite import prime_field
from isokat.parameters import lookup
from isokat.parameters.families.csidh import CsidhParameters
from isokat.reproduce.results import Figure, exact, information


def parameters() -> Iterator[Figure]:
    """Check equations (8) and (9), and Remark 3."""
    section, heo = "Section 4.2.1: the parameters", lookup("heo-511", CsidhParameters)
    p, a = heo.p, heo.start
    yield exact(section, "log2 p", "510.1", f"{log2(p):.1f}")
    yield exact(section, "p mod 8", 7, p % 8)
    yield exact(section, "odd primes in p + 1", 73, len(small_factors(p + 1)) - 1)
    yield exact(section, "rational points killed by 2", 4, 3 + _sage.pari.kronecker(a * a - 4, p))
    reason = "The symbols are -1; our copy of the text has lost its minus signs."
    symbols = tuple(int(_sage.pari.kronecker(a + shift, p)) for shift in (2, -2))
    yield exact(section, "symbols of a + 2, a - 2", (1, 1), symbols, ((-1, -1), reason))


def _surface(p: int, line: Line[int]) -> dict[int, bool]:
    """Map each coefficient on the surface to whether (0, 0) is a double, by PARI and Sage."""
    F = prime_field(p)
    return {
        a: bool(_sage.EllipticCurve(F, [0, a, 0, 1, 0])(0, 0).division_points(2))
        for a in range(p)
        if a not in (2, p - 2)
        and line.is_square((a * a - 4) % p)
        and _sage.pari.ellinit([0, a, 0, 1, 0], p).ellap() == 0
    }


def _neighbours(p: int, line: Line[int], a: int) -> Iterator[int]:
    """Yield the image of a under each isogeny of odd prime degree dividing p + 1, both ways."""
    for ell in dict(small_factors(p + 1)).keys() - {2}:
        for on_curve in True, False:
            xs = (x for x in range(p) if line.is_square(y_squared(x, a) % p) == on_curve)
            kernels = (line.ladder(a, (p + 1) // ell, x) for x in xs)
            yield line.odd_isogeny(a, ell, next(x for x in kernels if x is not None), [])[0]


def small_primes(limit: int = 1500) -> Iterator[Figure]:
    """Try every curve on the surface for every p = 7 mod 8 below the limit."""
    section = f"Lemma 1 and Theorem 2, for every prime p = 7 mod 8 below {limit}"
    seen: Counter[str] = Counter()
    for p in (p for p in odd_primes(limit) if p % 8 == 7):
        line = prime_line(p, "native")
        is_double = _surface(p, line)
        class_number = _sage.pari.qfbclassno(-p)
        seen["primes"] += 1
        seen["sizes"] += Counter(is_double.values()) != {True: class_number, False: class_number}
        for a, double in is_double.items():
            seen["curves"] += 1
            seen["lemma"] += double != all(line.is_square((a + s) % p) for s in (2, -2))
            for image in _neighbours(p, line, a):
                seen["isogenies"] += 1
                seen["theorem"] += is_double.get(image) != double
    yield exact(section, "curves that contradict Lemma 1", 0, seen["lemma"])
    yield exact(section, "isogenies that leave their orbit", 0, seen["theorem"])
    yield exact(section, "primes with an orbit not of size h(-p)", 0, seen["sizes"])
    for name in "primes", "curves", "isogenies":
        yield information(section, f"{name} tried", "", seen[name])
