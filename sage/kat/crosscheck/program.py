"""Running another program and exchanging JSON lines with it, with time-outs and restarts."""

import json
import shlex
from collections.abc import Sequence
from typing import Any

from isokat.base.errors import brief
from isokat.kat.crosscheck.trials import Outcome, incident_of
from isokat.kat.process import Ending, IncidentError, Process
from isokat.kat.table import Operation
from isokat.kat.wire import Json

REPLY_KINDS = ("output", "refused", "unsupported", "error")

_HELLO = {"id": 0, "op": "hello"}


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
        self.name, self.command, self._timeout = shlex.join(command), command, timeout
        self._process: Process | None = None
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
        self._process = self._process or Process(self.command)
        try:
            line = self._process.exchange(json.dumps(request).encode() + b"\n", self._timeout)
            reply = parse_reply(line, request["id"])
        except IncidentError as incident:
            reply = {Outcome(incident.kind): incident.text}
        if incident_of(reply):
            self.close()
        return reply

    def finish(self) -> Ending:
        """Let the process exit by itself, and say whether it did so cleanly."""
        return self._process.finish(self._timeout) if self._process else Ending()

    def close(self) -> None:
        """End the process, and all that it started."""
        process, self._process = self._process, None
        if process is not None:
            process.kill()
