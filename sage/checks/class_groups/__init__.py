"""The class group that acts in CSIDH: its forms, its relations and the reach of a key space."""

from isokat.checks.class_groups.group import ClassGroup
from isokat.checks.class_groups.key_space import KeySpace

__all__ = ["ClassGroup", "KeySpace"]
