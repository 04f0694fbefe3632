"""The size of the key spaces, and what section 5.4 concludes from it."""

from collections.abc import Iterator
from fractions import Fraction
from math import log2, prod

from isokat import _sage
from isokat.class_groups import csi_fish
from isokat.protocols.csidh import CSIDH
from isokat.reproduce.results import Figure, exact, information, percent


def _keys(algorithm: str | None) -> int:
    return prod(map(len, CSIDH("csidh-512", algorithm=algorithm).key_space))


def sizes() -> Iterator[Figure]:
    """Count the keys for the bounds in the authors' programs."""
    p = CSIDH("csidh-512").parameters.p
    for name, algorithm in ("-5 to 5", None), ("mcr", "mcr"), ("onuki", "onuki"):
        keys = _keys(algorithm)
        yield information("The key spaces", f"{name}: keys", "", f"2^{log2(keys):.2f}")
        yield exact("The key spaces", f"{name}: at least sqrt(p)", True, keys**2 >= p)


def section_5_4() -> Iterator[Figure]:
    """Test the two steps of the argument that the keys reach almost every class."""
    section, p = "Section 5.4: the security of weighted exponents", 4 * 3 * 7 * 11 * 13 - 1
    [order] = map(int, _sage.pari.quadclassunit(-4 * p)[1])
    generators = Fraction(int(_sage.pari.eulerphi(order)), order)
    reason = f"False in general: the class group for this p is cyclic of order {order}."
    ours = "at least 1/2" if 2 * generators >= 1 else str(generators)
    yield exact(section, f"phi(N) / N for p = {p}", "at least 1/2", ours, ("32/65", reason))
    class_number = csi_fish.figures().class_number
    reason = (
        f"The class number of csidh-512, from CSI-FiSh, is 2^{log2(class_number):.2f}: "
        "more than sqrt(p), and more than there are keys."
    )
    reached = f"at most {percent(_keys('onuki') / class_number)}"
    known = "at most 46.2%", reason
    yield exact(section, "classes that onuki's keys reach", "almost all", reached, known)
