"""Isogenies and torsion on a user's own Sage curve. Importing this loads Sage."""

from isokat.isogenies.isogeny import Isogeny
from isokat.isogenies.legs import IsogenyStep
from isokat.isogenies.torsion import coordinates, tate_pairing, torsion_basis, weil_pairing

__all__ = ["Isogeny", "IsogenyStep", "coordinates", "tate_pairing", "torsion_basis", "weil_pairing"]
