"""Ctrl-C, SIGTERM and SIGHUP as one exception, so that drafts and children are cleaned up."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


class Interrupted(BaseException):
    """A signal asks the command to end.

    It is no `KeyboardInterrupt`: if one of those passes through `exec`, which libraries use to
    build classes and validators, Python kills itself with SIGINT at exit, though it was caught.
    """


def _interrupt(*_: object) -> None:
    if not isinstance(sys.exception(), Interrupted):  # a second signal must not cut cleaning short
        raise Interrupted


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise `Interrupted` on each of the three signals, unless it is ignored, as under `nohup`."""
    outer_hook = sys.unraisablehook
    previous = {n: signal.getsignal(n) for n in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}

    def raise_again(unraisable: Any) -> None:
        """Python drops an exception that is raised inside a finalizer."""
        if unraisable.exc_type is not Interrupted:
            outer_hook(unraisable)
            return
        signal.signal(signal.SIGALRM, _interrupt)
        signal.setitimer(signal.ITIMER_REAL, 0.01)

    sys.unraisablehook = raise_again
    try:
        for number, handler in previous.items():
            if handler is not signal.SIG_IGN:
                signal.signal(number, _interrupt)
        yield
    except (KeyboardInterrupt, SystemExit):  # Sage's own handlers raise these
        raise Interrupted from None
    finally:
        sys.unraisablehook = outer_hook
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
