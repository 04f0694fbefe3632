"""Where a supersingular Montgomery curve lies among the curves over F_p."""

from typing import Literal, NamedTuple

from isokat.base.integers import characteristic
from isokat.curves.action_inputs import require_action
from isokat.curves.xline import montgomery_curve
from isokat.fields.ring import Element


class Location(NamedTuple):
    """The floor or the surface of the 2-isogeny volcano, and on the surface one of Heo's orbits."""

    level: Literal["floor", "surface"]
    orbit: int | None = None

    def __str__(self) -> str:
        return f"the {self.level}" + (f", in orbit {self.orbit}" if self.orbit else "")


def locate(A: Element) -> Location:
    """Place a supersingular A of F_p, and refuse any other.

    The surface has all its 2-torsion rational, so A^2 - 4 is a square. Each of its curves has two
    coefficients (Heo et al., Lemma 1). In orbit 1, (0, 0) is no double and A + 2 is no square.

    >>> from isokat.fields import prime_field
    >>> [str(locate(prime_field(839)(A))) for A in (0, 463, 839 - 463)]
    ['the floor', 'the surface, in orbit 1', 'the surface, in orbit 2']
    """
    require_action(montgomery_curve(A.parent(), A), characteristic(A), ())
    if not (A**2 - 4).is_square():
        return Location("floor")
    return Location("surface", 2 if (A + 2).is_square() else 1)
