"""A compressed SIKE set is checked as the SIDH set with its generators."""

from isokat.families.sidh.checks import checks

__all__ = ["checks"]
