"""eSIDH follows the rules of SIDH."""

from isokat.kat.crosscheck.families.sidh import RULES

__all__ = ["RULES"]
