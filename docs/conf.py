"""Sphinx settings for `make docs`."""

import inspect
from importlib import import_module
from importlib.metadata import version as installed_version
from typing import Any

project = "isokat"
release = installed_version("isokat")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.viewcode"]
html_theme = "furo"
html_show_copyright = False
default_role = "code"
myst_heading_anchors = 3
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True


def is_hook(parameter: inspect.Parameter) -> bool:
    """Tell an optional argument that serves isokat's own code. It is neither shown nor pinned."""
    is_optional = parameter.default is not parameter.empty
    return is_optional and parameter.name in ("journal", "plan", "subject")


def _without_hooks(app: Any, what: str, name: str, shown: Any, *rest: Any) -> Any:
    from sphinx.util.inspect import signature, stringify_signature

    _, arguments, returned = rest
    if not arguments or arguments == "()":
        return None
    whole = signature(shown)
    kept = [p for p in whole.parameters.values() if not is_hook(p)]
    if len(kept) == len(whole.parameters):
        return None
    text = stringify_signature(whole.replace(parameters=kept), unqualified_typehints=True)
    return text.partition(" -> ")[0], returned


def setup(app: Any) -> None:
    """Autodoc sees only those exports that are loaded."""
    for lazy in map(import_module, ("isokat.kat", "isokat.kat.crosscheck")):
        vars(lazy).update({name: getattr(lazy, name) for name in lazy.__all__})
    app.connect("autodoc-process-signature", _without_hooks)
