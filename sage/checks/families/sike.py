"""The checks of SIKE's sets are those of SIDH."""

from isokat.checks.families.sidh import checks

__all__ = ["checks"]
