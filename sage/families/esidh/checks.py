"""The checks of eSIDH's sets are those of SIDH."""

from isokat.families.sidh.checks import checks, curve_checks, notes

__all__ = ["checks", "curve_checks", "notes"]
