"""Running another program and exchanging JSON lines with it, with time-outs and restarts."""

import json
import os
import re
import selectors
import shlex
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

from isokat.base.errors import InputError, brief
from isokat.base.files import MAX_LINE_LENGTH
from isokat.kat.crosscheck.trials import Ending, Outcome, incident_of
from isokat.kat.table import Operation
from isokat.kat.wire import Json

START_UP_SECONDS = 5.0
"""Added to the time-out for a process's first reply."""

LAST_EXIT_SECONDS = 10.0
"""The longest wait for a program to exit once its input is closed; a leak check takes a while."""

REPLY_KINDS = ("output", "refused", "unsupported", "error")

_EXIT_SECONDS = 1.0
_POLL_SECONDS = 0.1
_ERROR_BYTES = 400
_SANITIZER = re.compile(
    rb"(?:(?:ERROR|WARNING|SUMMARY): \w+Sanitizer|:\d+: runtime error: |WARNING: DATA RACE).{0,200}"
)
_HELLO = {"id": 0, "op": "hello"}


class _Incident(Exception):
    """No usable reply came. The arguments are the `Outcome` and what happened."""


class _Process:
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
        self.sanitizer_report: str | None = None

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
                raise _Incident(Outcome.GARBLED, flood)
            if time.monotonic() > deadline:
                hint = "is each reply flushed, with its newline?"
                raise _Incident(Outcome.TIMED_OUT, f"no reply within {timeout:g} s; {hint}")
            had_ended, before = self._popen.poll() is not None, len(self._output)
            self._pump(0 if had_ended else _POLL_SECONDS)
            received += len(self._output) - before
            if len(self._output) == before and (had_ended or not self._is_open(self._popen.stdout)):
                raise _Incident(Outcome.CRASHED, self._exit_report())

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
                self._note_errors(self._errors + data)

    def _note_errors(self, errors: bytes) -> None:
        self._errors = errors[-_ERROR_BYTES:]
        if not self.sanitizer_report and (found := _SANITIZER.search(errors)):
            self.sanitizer_report = found[0].decode(errors="replace").lstrip(":0123456789 ")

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
        if self.sanitizer_report:
            ending += f"; a sanitizer reported: {self.sanitizer_report}"
        errors = self._errors.decode(errors="replace").strip()
        return f"{ending}; its standard error ends: {errors}" if errors else ending

    def finish(self, seconds: float) -> Ending:
        """Close the input, and see how the process ends."""
        if self._unsent:
            self._selector.unregister(self._popen.stdin)
        self._popen.stdin.close()
        exit_report, status = self._exit_report(seconds), self._popen.returncode
        if self.sanitizer_report:
            return Ending(incident=f"A sanitizer reported: {self.sanitizer_report}")
        if status is None:
            return Ending(note=f"It was killed, {seconds:g} s after its input was closed.")
        # A loop that reads until it fails ends with EOFError in Python, or with EOF in Go.
        if status == 0 or (status == 1 and b"EOF" in self._errors.strip().rpartition(b"\n")[2]):
            return Ending()
        return Ending(incident=f"After its last reply it {exit_report}")

    def kill(self) -> None:
        """Kill the process and its group."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()
        for resource in self._selector, self._popen.stdin, self._popen.stdout, self._popen.stderr:
            resource.close()


def parse_reply(line: bytes, request_id: int | None) -> Json:
    """Return a reply's one answer, or a `garbled` one that says what is wrong with the line.

    Members that are null or false count as absent, as a struct's unused fields are written.

    >>> parse_reply(b'{"id": 1, "output": null, "refused": "singular"}', 1)
    {'refused': 'singular'}
    """

    def garbled(cause: str) -> Json:
        return {Outcome.GARBLED: f"{cause}: {brief(line.decode(errors='replace'), 120)}"}

    try:
        reply = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        return garbled("printed a line that is not JSON (logs belong on standard error)")
    if not isinstance(reply, dict):
        return garbled("printed JSON that is not an object")
    if request_id is not None and reply.get("id") not in (None, request_id, str(request_id)):
        return garbled(f"answered request {request_id} with another id")
    given = [k for k in REPLY_KINDS if reply.get(k) is not None and reply[k] is not False]
    given = [kind for kind in given if reply[kind]] or given
    if len(given) != 1:
        return garbled("a reply needs exactly one of output, refused, unsupported and error")
    if given == ["output"] and not isinstance(reply["output"], dict):
        return garbled("the output must be a JSON object")
    trace = {"trace": reply["trace"]} if isinstance(reply.get("trace"), dict) else {}
    return {given[0]: reply[given[0]]} | trace


class Program:
    """A command that speaks the JSON lines. After any incident, the next request restarts it."""

    def __init__(self, command: Sequence[str], timeout: float) -> None:
        self.name = shlex.join(command)
        self.command: Sequence[str] | None = command
        self._arguments, self._timeout = command, timeout
        self._process: _Process | None = None
        self._takes_hello = False
        self._requests = 0

    def hello(self) -> Json:
        """Return the reply to `hello`. If there is one, each new process is greeted too."""
        reply = self._send(_HELLO)
        self._takes_hello = incident_of(reply) is None
        return reply

    def ask(self, set_name: str, operation: Operation, given: Json, **members: Any) -> Json:
        """Return the reply to one request, or the incident that took its place."""
        return self.request({"set": set_name, "op": operation.name, "input": given, **members})

    def ask_for_trace(self, set_name: str, operation: Operation, given: Json) -> Json | None:
        """Send a request again, and return the trace if the program gives one."""
        return self.ask(set_name, operation, given, trace=True).get("trace")

    def request(self, members: Json) -> Json:
        """Send these members under the next id."""
        if self._process is None and self._takes_hello and incident_of(reply := self._send(_HELLO)):
            return reply
        self._requests += 1
        return self._send({"id": self._requests, **members})

    def _send(self, request: Json) -> Json:
        self._process = self._process or _Process(self._arguments)
        try:
            line = self._process.exchange(json.dumps(request).encode() + b"\n", self._timeout)
            reply = parse_reply(line, request["id"])
        except _Incident as incident:
            reply = {incident.args[0]: incident.args[1]}
        if incident_of(reply):
            self.close()
        return reply

    def finish(self) -> Ending:
        """Let the process exit by itself, and say whether it did so cleanly."""
        if self._process is None:
            return Ending()
        return self._process.finish(min(LAST_EXIT_SECONDS, self._timeout + _EXIT_SECONDS))

    def close(self) -> None:
        """End the process, and all that it started."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
