"""Pickling for objects that hold native loops."""

from collections.abc import Callable
from functools import partial
from typing import Any


def rebuilt(scheme: Any, *options: str, **others: Any) -> tuple[Any, ...]:
    """Return the `__reduce__` that makes a scheme again from its set, backend and options."""
    keywords = {name: getattr(scheme, name) for name in ("backend", *options)}
    make: Callable[..., Any] = type(scheme)
    return partial(make, **keywords, **others), (scheme.parameters,)
