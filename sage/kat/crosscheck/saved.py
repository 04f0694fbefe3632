"""The files of `grade`: our requests, and replies as a terminal or a simulator logs them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from isokat.base.errors import InputError, LimitError, brief
from isokat.base.files import PathLike, open_text, read_lines
from isokat.base.versions import require_version
from isokat.kat.crosscheck.program import REPLY_KINDS, parse_reply
from isokat.kat.crosscheck.requests import FORMAT, MAX_REQUESTS, VERSION
from isokat.kat.wire import Json

MAX_BROKEN_OBJECTS = 1000

_FIRST_WINDOW = 1024
_LONGEST_WORD = 16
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
    "requests": int | None,
}


class Question(NamedTuple):
    """A request but for its id. `input` is JSON text."""

    case: str
    op: str
    input: str


def question(case: object, op: object, given: Json) -> Question:
    """Return what identifies a request."""
    return Question(str(case), str(op), json.dumps(given, sort_keys=True))


def _id_of(message: Json) -> int | None:
    text = str(message.get("id")).strip().removesuffix(".0")
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


@dataclass
class Requests:
    """A file of `requests`: its set, the options of its run, and the ids of each question.

    `total` is the number of requests that it was written with. Release 0.1.0 did not state it.
    """

    set: str = ""
    options: Json = field(default_factory=dict)
    total: int | None = None
    ids: dict[Question, list[int]] = field(default_factory=lambda: defaultdict(list))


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
            asked = question(request["case"], request["op"], request["input"])
            requests.ids[asked].append(identifier)
            if "run" in request:
                requests.set, requests.options = request["set"], _options(request["run"], where)
                requests.total = requests.options.pop("requests")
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
    require_version(f"{where}: requests", run.get("version"), VERSION)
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
    with open_text(path, is_log=True) as file:
        text = file.read().replace("\0", "")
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
    line, start, end, broken = 1, 0, 0, 0
    while found := _OBJECT.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        try:
            message, end = _object_at(text, start)
        except (ValueError, RecursionError) as error:
            message, end, broken = {}, text.find("\n", start) + 1 or len(text), broken + 1
            if broken > MAX_BROKEN_OBJECTS:
                many = f"over {MAX_BROKEN_OBJECTS} replies are not valid JSON"
                raise LimitError(f"{path}: {many}, as in line {line}: {error.args[0]}") from None
        yield line, text[start:end], message


def _object_at(text: str, start: int) -> tuple[Json, int]:
    """Return an object and its end.

    An error of `json` takes time in proportion to its text, so that text is a growing window.
    """
    size = _FIRST_WINDOW
    while True:
        try:
            message, length = json.JSONDecoder().raw_decode(text[start : start + size])
        except json.JSONDecodeError as error:
            is_cut = error.pos > size - _LONGEST_WORD or error.msg.startswith("Unterminated")
            if not is_cut or start + size >= len(text):
                raise ValueError(error.msg) from None
            size *= 4
        else:
            return message, start + length
