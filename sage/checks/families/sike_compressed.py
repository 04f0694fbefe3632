"""A compressed SIKE set is checked as the SIDH set with its generators."""

from isokat.checks.families.sidh import checks

__all__ = ["checks"]
