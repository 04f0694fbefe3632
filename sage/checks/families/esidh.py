"""The checks of eSIDH's sets are those of SIDH."""

from isokat.checks.families.sidh import checks

__all__ = ["checks"]
