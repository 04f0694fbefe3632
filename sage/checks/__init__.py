"""Checks of parameter sets, curves and formulas, each with its method, evidence and standing."""

from isokat.checks.results import Check, CheckReport, Standing
from isokat.checks.running import check

__all__ = ["Check", "CheckReport", "Standing", "check"]
