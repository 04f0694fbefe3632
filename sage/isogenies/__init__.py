"""Isogenies, torsion and ideals on a user's own Sage curves. Importing this loads Sage."""

from isokat.curves.theta.errors import DoesNotSplitError, NotIsotropicError
from isokat.isogenies.deuring import Deuring
from isokat.isogenies.isogeny import Isogeny
from isokat.isogenies.legs import IsogenyStep
from isokat.isogenies.on_points import IsogenyOnPoints
from isokat.isogenies.product import ProductIsogeny
from isokat.isogenies.quaternion_orders import represent_integer
from isokat.isogenies.torsion import coordinates, tate_pairing, torsion_basis, weil_pairing

__all__ = [
    "Deuring",
    "DoesNotSplitError",
    "Isogeny",
    "IsogenyStep",
    "NotIsotropicError",
    "IsogenyOnPoints",
    "ProductIsogeny",
    "coordinates",
    "represent_integer",
    "tate_pairing",
    "torsion_basis",
    "weil_pairing",
]
