"""The only module that imports Sage. It does so on first use, as in `_sage.GF(419)`.

Native arithmetic and the stored vectors therefore need neither Sage nor its start-up time.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

from isokat.base.errors import SageMissingError

HOW_TO_GET_IT = "use the Python of SageMath 10, or install the extra isokat[passagemath]"

# Names that one of the two distributions leaves out of its top-level module.
_HOMES = {
    "pari": "sage.libs.pari",
    "WithProof": "sage.structure.proof.proof",
    "BinaryQF": "sage.quadratic_forms.binary_qf",
}


@cache
def _top_level() -> ModuleType:
    """Load a top-level module: importing a constructor first would hit a circular import."""
    for name in ("sage.all", "sage.all__sagemath_schemes"):
        try:
            return import_module(name)
        except ModuleNotFoundError as error:
            if error.name not in ("sage", name):
                raise
    raise SageMissingError(f"this needs Sage: {HOW_TO_GET_IT}")


def is_installed() -> bool:
    """Tell whether Sage is there, by loading it."""
    try:
        _top_level()
    except SageMissingError:
        return False
    return True


def load(module: str) -> Any:
    """Import one of Sage's modules, for a name that is not at the top level."""
    _top_level()
    return import_module(module)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(load(_HOMES[name]) if name in _HOMES else _top_level(), name)


def without_primality_proofs() -> AbstractContextManager[None]:
    """Stop Sage from proving p prime again inside each curve operation, for one `with` block."""
    scope: AbstractContextManager[None] = __getattr__("WithProof")("arithmetic", False)
    return scope


@contextmanager
def given_prime() -> Iterator[None]:
    """Do the same for a function that this decorates. Sage is not loaded before the call."""
    with without_primality_proofs():
        yield
