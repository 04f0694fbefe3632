"""The values that CSI-FiSh's methods note."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from isokat.base.errors import RefusedError
from isokat.kat.table import Trace
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import Challenge


def _as_json(value: Any) -> Any:
    if isinstance(value, Challenge):
        return list(value)
    if isinstance(value, list):
        return list(map(_as_json, value))
    return value.hex() if isinstance(value, bytes) else hex(value)


def noted(method: Callable[..., object], fish: CSIFiSh, **given: Any) -> Trace:
    """Yield what a method notes, until any refusal."""
    values: dict[str, Any] = {}
    with suppress(RefusedError):
        method(fish, **given, note=values.__setitem__)
    return ((name, _as_json(value)) for name, value in values.items())
