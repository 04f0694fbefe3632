"""eSIDH follows the rules of SIDH."""

from isokat.families.sidh.crosscheck import RULES

__all__ = ["RULES"]
