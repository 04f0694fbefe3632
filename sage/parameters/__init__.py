"""Parameter sets: frozen objects, found by name or read from a TOML file."""

from isokat.parameters.definition import ParameterSet
from isokat.parameters.families.csidh import csidh_parameters
from isokat.parameters.registry import built_in_sets, from_definition, lookup

__all__ = ["ParameterSet", "built_in_sets", "csidh_parameters", "from_definition", "lookup"]
