"""Checks of parameter sets, curves and formulas, each with its method, evidence and standing."""

from isokat.checks.class_groups import ClassGroup, KeySpace
from isokat.checks.results import Check, CheckReport, Standing
from isokat.checks.running import certificate, check
from isokat.checks.searches import search

__all__ = [
    "Check",
    "CheckReport",
    "ClassGroup",
    "KeySpace",
    "Standing",
    "certificate",
    "check",
    "search",
]
