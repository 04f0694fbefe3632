"""Find the modules of a package, so that a new scheme adds files and edits no list."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import Any

from isokat.base.errors import unknown

_FAMILIES = "isokat.families"


def plugin_names(package: str) -> list[str]:
    """Return the public modules and subpackages of `package`, sorted, without importing them."""
    found = iter_modules(import_module(package).__path__)
    return sorted(module.name for module in found if not module.name.startswith("_"))


def plugin(package: str, name: str, kind: str) -> ModuleType:
    """Import one of them. `kind` words the error for a name that is not there."""
    names = plugin_names(package)
    if name not in names:
        raise unknown(kind, name, names)
    return import_module(f"{package}.{name}")


def plugins(package: str) -> list[ModuleType]:
    """Import them all."""
    return [import_module(f"{package}.{name}") for name in plugin_names(package)]


@cache
def _family_package(family: str) -> ModuleType:
    """Each case asks for its family, and listing the folder takes longer than a field's case."""
    return plugin(_FAMILIES, family, "family")


def family_part(family: str, part: str) -> Any:
    """Return a member of a family's `isokat.families.Family`, which lies in a layer above."""
    return getattr(_family_package(family).FAMILY, part)


def family_parts(part: str) -> dict[str, Any]:
    """Return that member of each family that has one, by the family's name."""
    found = {name: family_part(name, part) for name in plugin_names(_FAMILIES)}
    return {name: member for name, member in found.items() if member}
