"""A child process that answers in lines, with time-outs. Its crash is described, not shared."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple, cast

from isokat.base.errors import InputError, brief
from isokat.base.files import MAX_LINE_LENGTH
from isokat.kat.sanitizers import SanitizerLog

DEFAULT_TIMEOUT = 60.0

START_UP_SECONDS = 5.0
"""Added to the time-out for a process's first reply."""

LAST_EXIT_SECONDS = 10.0
"""The longest wait for a program to exit once its input is closed; a leak check takes a while."""

CRASHED, TIMED_OUT, GARBLED = "crashed", "timed_out", "garbled"

_EXIT_SECONDS = 1.0
_POLL_SECONDS = 0.1
_ERROR_BYTES = 400


def read_timeout(seconds: Any) -> float:
    """Return a user's time-out, which may be infinite."""
    if not isinstance(seconds, Real) or not float(seconds) > 0:
        raise InputError(f"the time-out must be a positive number of seconds, not {brief(seconds)}")
    return float(seconds)


class IncidentError(Exception):
    """No usable reply came. `kind` is one of the three names above."""

    def __init__(self, kind: str, text: str) -> None:
        super().__init__(text)
        self.kind, self.text = kind, text


class Ending(NamedTuple):
    """How a program ended after its last reply. An `incident` fails the run."""

    incident: str | None = None
    note: str | None = None


class Process:
    """One run of the command, in a process group of its own. No pipe can block us."""

    def __init__(self, command: Sequence[str]) -> None:
        pipe = subprocess.PIPE
        try:
            popen = subprocess.Popen(
                command, bufsize=0, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise InputError(f"cannot run {brief(command[0], 200)}: {cause}") from None
        self._popen = cast(Any, popen)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._popen.stdout, selectors.EVENT_READ)
        self._selector.register(self._popen.stderr, selectors.EVENT_READ)
        os.set_blocking(self._popen.stdin.fileno(), False)
        self._unsent, self._output, self._errors = b"", b"", b""
        self._grace = START_UP_SECONDS
        self._sanitizer = SanitizerLog()

    @property
    def exit_status(self) -> int | None:
        """The status with which it has ended, or minus the signal."""
        status: int | None = self._popen.returncode
        return status

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Send a line, and return the next one that is not blank."""
        deadline, self._grace = time.monotonic() + timeout + self._grace, 0
        if not self._unsent:
            self._selector.register(self._popen.stdin, selectors.EVENT_WRITE)
        self._unsent += line
        self._errors, received = b"", 0
        while True:
            reply, newline, rest = self._output.lstrip().partition(b"\n")
            if newline:
                self._output = rest
                return reply
            if received > MAX_LINE_LENGTH:
                flood = f"printed more than {MAX_LINE_LENGTH // 2**20} MiB without ending a reply"
                raise IncidentError(GARBLED, flood)
            if time.monotonic() > deadline:
                hint = "is each reply flushed, with its newline?"
                raise IncidentError(TIMED_OUT, f"no reply within {timeout:g} s; {hint}")
            had_ended, before = self._popen.poll() is not None, len(self._output)
            self._pump(0 if had_ended else _POLL_SECONDS)
            received += len(self._output) - before
            if len(self._output) == before and (had_ended or not self._is_open(self._popen.stdout)):
                raise IncidentError(CRASHED, self._exit_report())

    def _is_open(self, pipe: Any) -> bool:
        return pipe in (key.fileobj for key in self._selector.get_map().values())

    def _pump(self, seconds: float) -> None:
        for key, _ in self._selector.select(seconds):
            if key.fileobj is self._popen.stdin:
                self._write()
            elif not (data := os.read(key.fd, 2**16)):
                self._selector.unregister(key.fileobj)
            elif key.fileobj is self._popen.stdout:
                self._output += data
            else:
                self._errors = (self._errors + data)[-_ERROR_BYTES:]
                self._sanitizer.add(data)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._popen.stdin.fileno(), self._unsent) :]
        except BlockingIOError:
            return
        except BrokenPipeError:
            self._unsent = b""
        if not self._unsent:
            self._selector.unregister(self._popen.stdin)

    def _await_exit(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._popen.poll() is None and time.monotonic() < deadline:
            self._pump(0.005)
            self._output = b""
        self._pump(0)

    def _exit_report(self, seconds: float = _EXIT_SECONDS) -> str:
        self._await_exit(seconds)
        status = self._popen.returncode
        if status is None:
            ending = "closed its standard output"
        elif status < 0:
            ending = f"was killed by signal {-status} ({signal.strsignal(-status)})"
        else:
            ending = f"exited with status {status}"
        if report := self._sanitizer.report:
            return f"{ending}; a sanitizer reported: {report}"
        errors = self._errors.decode(errors="replace").strip()
        return f"{ending}; its standard error ends: {errors}" if errors else ending

    def finish(self, timeout: float) -> Ending:
        """Close the input, and say how it exits."""
        if self._unsent:
            self._selector.unregister(self._popen.stdin)
        self._popen.stdin.close()
        seconds = min(LAST_EXIT_SECONDS, timeout + _EXIT_SECONDS)
        exit_report, status = self._exit_report(seconds), self._popen.returncode
        if report := self._sanitizer.report:
            return Ending(f"A sanitizer reported: {report}")
        if status is None:
            return Ending(note=f"It was killed, {seconds:g} s after its input was closed.")
        # A loop that reads until it fails ends with EOFError in Python, or with EOF in Go.
        if status == 0 or (status == 1 and b"EOF" in self._errors.strip().rpartition(b"\n")[2]):
            return Ending()
        return Ending(f"After its last reply it {exit_report}")

    def kill(self) -> None:
        """Kill the process and its group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        for resource in self._selector, self._popen.stdin, self._popen.stdout, self._popen.stderr:
            resource.close()
