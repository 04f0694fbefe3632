"""eSIDH keys are searched as SIDH's are."""

from isokat.kat.identification.families.sidh import search

__all__ = ["search"]
