"""A Python object in the place of a program."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from isokat.base.errors import brief
from isokat.kat.crosscheck.trials import Outcome
from isokat.kat.process import Ending
from isokat.kat.table import Operation
from isokat.kat.wire import BOOLEAN, Json


class InProcess:
    """Calls the method named after each operation: inputs in order, optional ones by keyword.

    `ValueError` is a refusal, `NotImplementedError` means unsupported, and any other exception is
    a crash. A method `hello` may return what a program's `hello` does.
    """

    command = None

    def __init__(self, implementation: object) -> None:
        self._implementation = implementation
        self.name = getattr(implementation, "__name__", type(implementation).__name__)

    def hello(self) -> Json:
        """Return the object's declarations."""
        hello = getattr(self._implementation, "hello", dict)
        return {"output": dict(hello())}

    def ask(self, set_name: str, operation: Operation, given: Json, **members: Any) -> Json:
        """Return the object's answer as a program would write it."""
        method = getattr(self._implementation, operation.name, None)
        options = dict(operation.read_input(given))
        arguments = [options.pop(name) for name in operation.inputs]
        if not callable(method) or (options and not _takes(method, options)):
            return {"unsupported": True}
        try:
            result = method(*arguments, **options)
        except NotImplementedError:
            return {"unsupported": True}
        except ValueError as error:
            return {"refused": str(error)}
        except Exception as error:
            return {Outcome.CRASHED: f"raised {brief(error, 300)}"}
        try:
            return {"output": _written(operation, result)}
        except (TypeError, ValueError, KeyError):
            wanted = " and ".join(operation.outputs)
            return {Outcome.GARBLED: f"returned {brief(result)}, which is not {wanted}"}

    def ask_for_trace(self, set_name: str, operation: Operation, given: Json) -> Json | None:
        """Return what a method `trace(op, **inputs)` gives, if there is one that works."""
        with suppress(Exception):
            trace = getattr(self._implementation, "trace", None)
            return trace and dict(trace(operation.name, **operation.read_input(given)))
        return None

    def finish(self) -> Ending:
        """An object has no exit."""
        return Ending()

    def close(self) -> None:
        """Do nothing: the object is the caller's."""


def _takes(method: Any, options: Mapping[str, Any]) -> bool:
    try:
        inspect.signature(method).bind_partial(**options)
    except (TypeError, ValueError):
        return False
    return True


def _written(operation: Operation, result: Any) -> Json:
    """Write a mapping of outputs, a tuple of them all, or the first alone."""
    names = list(operation.outputs)
    if not isinstance(result, Mapping):
        is_several = len(names) > 1 and isinstance(result, tuple | list)
        result = dict(zip(names, result, strict=True)) if is_several else {names[0]: result}
    for name, value in result.items():
        is_inexact = isinstance(value, float | str)
        if is_inexact or (operation.outputs[name] is BOOLEAN and value not in (True, False)):
            raise TypeError(name)
    return {name: operation.outputs[name].write(value) for name, value in result.items()}
