"""eSIDH keys are searched as SIDH's are."""

from isokat.families.sidh.identify import search

__all__ = ["search"]
