"""The files of `grade`: our requests, and replies as a terminal or a simulator logs them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, open_text, read_lines
from isokat.kat.crosscheck.program import REPLY_KINDS, parse_reply
from isokat.kat.crosscheck.requests import FORMAT, MAX_REQUESTS, VERSION
from isokat.kat.wire import Json

MAX_BROKEN_OBJECTS = 1000

_OBJECT = re.compile(r'\{\s*"')
_OPTIONS = {
    "seed": str | None,
    "count": int | None,
    "ops": list | None,
    "cases": list | None,
    "require": list,
    "waive": list,
    "repeats": int,
    "declare": dict,
}


def fingerprint(case: str, op: str, given: Json) -> bytes:
    """Return what identifies a request, but for its id."""
    return blake2b(json.dumps([case, op, given], sort_keys=True).encode(), digest_size=16).digest()


def _id_of(message: Json) -> int | None:
    text = str(message.get("id")).strip().removesuffix(".0")
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


@dataclass
class Requests:
    """A file of `requests`: its set, the options of its run, and the ids of each `fingerprint`."""

    set: str = ""
    options: Json = field(default_factory=dict)
    ids: dict[bytes, list[int]] = field(default_factory=lambda: defaultdict(list))


def read_requests(path: PathLike) -> Requests:
    """Read a file that `write_requests` wrote."""
    requests, seen = Requests(), set[int]()
    with open_text(path) as text:
        for number, line in read_lines(text):
            if not line.strip():
                continue
            where = f"{path}, line {number}"
            request = _parse_request(line, where)
            if (identifier := _id_of(request)) is None or identifier in seen:
                raise InputError(f"{where}: the id {brief(request['id'])} is not a new number")
            if len(seen) == MAX_REQUESTS:
                raise LimitError(f"{path}: more than the limit of {MAX_REQUESTS} requests")
            seen.add(identifier)
            key = fingerprint(request["case"], request["op"], request["input"])
            requests.ids[key].append(identifier)
            if "run" in request:
                requests.set, requests.options = request["set"], _options(request["run"], where)
    if not requests.options:
        raise InputError(f"{path} lacks the first line of `isokat requests`, with the member run")
    return requests


def _parse_request(line: str, where: str) -> Json:
    try:
        request: Any = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not a line of JSON: {error}") from None
    if not isinstance(request, dict) or not request.keys() >= {"id", "set", "op", "input", "case"}:
        raise InputError(f"{where}: not a request of `isokat requests`; REQUESTS comes first")
    return request


def _options(run: Any, where: str) -> Json:
    if not isinstance(run, dict) or run.get("format") != FORMAT:
        raise InputError(f'{where}: the member run lacks "format": "{FORMAT}"')
    if run.get("version") != VERSION:
        raise InputError(
            f"{where}: requests format version {brief(run.get('version'))} is not known to this "
            f"release, which reads version {VERSION}"
        )
    for name, kind in _OPTIONS.items():
        if not isinstance(run.get(name), kind):
            raise InputError(f"{where}: the run's {name} cannot be {brief(run.get(name))}")
    return {name: run.get(name) for name in _OPTIONS}


@dataclass
class Replies:
    """Each id's reply, as `parse_reply` gives it, and the lines of broken or nameless ones."""

    by_id: dict[int, Json] = field(default_factory=dict)
    unreadable: list[int] = field(default_factory=list)


def read_replies(path: PathLike) -> Replies:
    """Read each JSON object with an id, passing over other text and echoed requests."""
    with open_text(path) as file:
        text = file.read()
    replies = Replies()
    lines: dict[int, int] = {}
    for line, source, message in _objects(text, path):
        is_answer = any(kind in message for kind in REPLY_KINDS)
        if "input" in message and not is_answer:
            continue
        if (identifier := _id_of(message)) is None:
            replies.unreadable += [line] * (is_answer or not message)
            continue
        reply = parse_reply(source.encode(), None)
        if replies.by_id.setdefault(identifier, reply) != reply:
            raise InputError(
                f"{path}: lines {lines[identifier]} and {line} are different replies to request "
                f"{identifier}; does the file hold two runs?"
            )
        lines[identifier] = line
    return replies


def _objects(text: str, path: PathLike) -> Iterator[tuple[int, str, Json]]:
    """Yield each object with its line and its source. A broken one is yielded as empty."""
    decoder, line, start, end, broken = json.JSONDecoder(), 1, 0, 0, 0
    while found := _OBJECT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            message, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            message, end, broken = {}, text.find("\n", start) + 1 or len(text), broken + 1
            if broken > MAX_BROKEN_OBJECTS:
                many = f"over {MAX_BROKEN_OBJECTS} replies are not valid JSON"
                raise LimitError(f"{path}: {many}, as in line {line}: {error}") from None
        yield line, text[start:end], message
