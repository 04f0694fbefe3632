"""Semi-reduced arithmetic modulo p = 2^n - 1: Costello, Hisil and Smith (2014), slides 38 to 52.

Operands and results lie in [0, p], so zero has two forms, 0 and p. The slides have n = 127.

See Costello, Hisil and Smith, "Faster Compact Diffie-Hellman: Endomorphisms on the x-line" (IACR
ePrint 2013/692).
"""

from isokat.base.errors import RefusedError

__all__ = ["semi_add", "semi_mul", "semi_sub"]


def _require_semi_reduced(a: int, b: int, n: int) -> None:
    if not (0 <= a < 2**n and 0 <= b < 2**n):
        raise RefusedError("a and b are not semi-reduced: they must lie in [0, p]")


def _split(c: int, n: int) -> tuple[int, int]:
    """Return (d, e) with c = d + 2^n e and 0 <= d < 2^n."""
    return c % 2**n, c >> n


def semi_add(a: int, b: int, n: int = 127) -> int:
    """Return a + b: slide 39. It is 0 only for (0, 0).

    >>> semi_add(30, 1, n=5), semi_add(31, 1, n=5)
    (31, 1)
    """
    _require_semi_reduced(a, b, n)
    d, e = _split((a + b) % 2 ** (n + 1), n)
    return d + e


def semi_sub(a: int, b: int, n: int = 127) -> int:
    """Return a - b: slide 44. It is p only for (p, 0).

    >>> semi_sub(0, 31, n=5), semi_sub(31, 0, n=5)
    (0, 31)
    """
    _require_semi_reduced(a, b, n)
    d, e = _split((a - b) % 2 ** (n + 1), n)
    return d - e


def semi_mul(a: int, b: int, n: int = 127) -> int:
    """Return a b: slide 49. It is 0 only if an operand is the integer 0.

    >>> semi_mul(31, 7, n=5), semi_mul(31, 0, n=5)
    (31, 0)
    """
    _require_semi_reduced(a, b, n)
    d, e = _split(a * b, n)
    return semi_add(d, e, n)
