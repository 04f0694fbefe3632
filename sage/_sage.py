"""The only module that imports Sage. It does so on first use, as in `_sage.GF(419)`.

Native arithmetic and the stored vectors therefore need neither Sage nor its start-up time.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from threading import current_thread, main_thread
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

_USERS_PROOF_FLAG: ContextVar[bool] = ContextVar("users_proof_flag")
_HAS_OWN_STATE: ContextVar[bool] = ContextVar("has_own_state", default=False)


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


def load(module: str) -> Any:
    """Import one of Sage's modules, for a name that is not at the top level."""
    _top_level()
    return import_module(module)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(load(_HOMES[name]) if name in _HOMES else _top_level(), name)


def users_proof_flag() -> bool:
    """Return Sage's `proof.arithmetic()` as the user set it, even where we have turned it off."""
    return _USERS_PROOF_FLAG.get(load(_HOMES["WithProof"]).get_flag(None, "arithmetic"))


@contextmanager
def without_primality_proofs() -> Iterator[None]:
    """Stop Sage from proving p prime again in each curve operation, for one block or function."""
    token = _USERS_PROOF_FLAG.set(users_proof_flag())
    try:
        with __getattr__("WithProof")("arithmetic", False):
            yield
    finally:
        _USERS_PROOF_FLAG.reset(token)


@contextmanager
def own_random_state() -> Iterator[None]:
    """Give one block or function a fixed random state, and then put back the user's, and PARI's.

    Sage also draws random numbers inside `roots`, `set_order` and the like. An inner block goes on
    with the state of the outer one, so a loop around it sees new values.
    """
    with ExitStack() as stack:
        if not _HAS_OWN_STATE.get():
            stack.callback(_HAS_OWN_STATE.reset, _HAS_OWN_STATE.set(True))
            stack.enter_context(load("sage.misc.randstate").seed(0))
            if current_thread() is main_thread():  # to which PARI belongs
                pari = __getattr__("pari")
                stack.callback(pari.setrand, pari.getrand())
                pari.setrand(1)
        yield


@contextmanager
def own_settings() -> Iterator[None]:
    """Run one block or function without primality proofs, and on its own random state."""
    with without_primality_proofs(), own_random_state():
        yield
