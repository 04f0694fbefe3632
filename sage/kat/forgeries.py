"""The forgeries that every verifier needs, whatever its scheme.

A near miss shows a comparison that is cut short, and a twin a rare path that skips the last check.
A forgery directly after its valid case shows what a program keeps between calls.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import islice

from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.kat import messages
from isokat.kat.flags import Bug, Flag, forged
from isokat.kat.format import stored_vectors
from isokat.kat.table import Case, Group, RandomGroup
from isokat.parameters import ParameterSet, built_in_sets

NEAR_MISS, TWIN, AFTER_VALID, LONG_MESSAGE = "NearMiss", "Twin", "AfterValid", "LongMessage"

SENT_ONCE = ("FlippedBit", NEAR_MISS, TWIN, AFTER_VALID, LONG_MESSAGE)
"""No program gets these right by chance."""

WORD = 4

_SHORT_VALUE = 16
_BUFFER = 4096

Forge = Callable[[Case], Iterable[Case]]
"""Makes forgeries from a case."""


def flags(last_check: str) -> dict[str, Flag]:
    """Return the flags for a family whose last check refuses in the words of this pattern."""
    return {
        NEAR_MISS: forged(
            "All is right but one comparison, whose two sides are nearly equal.", last_check
        ),
        TWIN: forged(
            "One input of a valid case is changed, so that only the last check refuses it.",
            last_check,
        ),
        AFTER_VALID: Flag(
            Bug.STATE,
            "It is made from the valid case before it. A program that fails it only in that order "
            "keeps something between calls.",
        ),
        LONG_MESSAGE: Flag(
            Bug.EDGE_CASE, "The message outgrows a buffer of 4 KiB, or a length of 16 bits."
        ),
    }


def changed(case: Case, comment: str, *marks: str, **inputs: object) -> Case:
    """Return an invalid case that has a case's inputs, but for those given."""
    return Case(comment, {**case.inputs, **inputs}, marks, valid=False)


def near_misses(
    right: bytes, step: int = WORD, fits: Callable[[bytes], bool] = lambda value: True
) -> Iterator[tuple[str, bytes]]:
    """Yield values that `fits` accepts and that are nearly `right`, each with where it differs.

    They differ in one bit: of the first byte, of the last, and of each `step` bytes, or each byte
    of a short value. Some are smaller and some larger. The last has two differences, which cancel
    if they are added or joined by xor. Only an early zero byte in `right` catches `strncmp`.

    >>> [(where, value.hex()) for where, value in near_misses(bytes([0, 1]))]
    [('byte 0', '0101'), ('byte 1', '0081'), ('a lesser byte 1', '0000'), ('bytes 0 and 1', '8081')]
    """

    def first(*choices: Sequence[int]) -> list[tuple[Sequence[int], bytes]]:
        values = ((bits, reduce(flipped, bits, right)) for bits in choices)
        return [*islice((each for each in values if fits(each[1])), 1)]

    size, found = len(right), []
    step, gap = 1 if size <= _SHORT_VALUE else step, min(8, size // 2)
    inner = (start + start // step % step for start in range(step, size - step, step))
    for turn, at in enumerate(sorted({0, *inner, size - 1})):
        found += first(*([8 * at + (-turn - k) % 8] for k in range(8)))
    yield from ((f"byte {bit // 8}", value) for (bit,), value in found)
    for word, is_less in ("lesser", True), ("greater", False):
        if all((value < right) != is_less for _, value in found):
            bits = ([bit] for bit in range(8 * size) if (flipped(right, bit) < right) == is_less)
            yield from ((f"a {word} byte {bit // 8}", value) for (bit,), value in first(*bits))
    # Two bits cancel in a sum if they are the top ones, or if only one of them is set.
    pairs = ((8 * at + k, 8 * (at + gap) + k) for k in range(8)[::-1] for at in range(gap)[::-1])
    number = int.from_bytes(right, "little")
    cancelling = ((a, b) for a, b in pairs if a % 8 == 7 or (number >> a ^ number >> b) & 1)
    yield from ((f"bytes {a // 8} and {b // 8}", value) for (a, b), value in first(*cancelling))


def other_message(message: bytes) -> bytes:
    """Change the last byte that is not zero, so that the length and the zero bytes stay."""
    at = len(message.rstrip(b"\0") or message) - 1
    return message[:at] + bytes([message[at] % 255 + 1]) + message[at + 1 :]


def message_twin(case: Case, *marks: str) -> Case:
    """Return a case with `other_message`."""
    message = other_message(case.inputs["message"])
    return changed(case, "the message is another", *marks, message=message)


def other_messages(valid: Case, flag: str) -> list[Case]:
    """Return a valid case with the end of its message changed, and with the start."""
    message = valid.inputs["message"]
    return [
        changed(valid, "the message ends otherwise", flag, message=other_message(message)),
        changed(valid, "the message begins otherwise", flag, message=flipped(message, 0)),
    ]


def with_twins(
    groups: Sequence[Group | RandomGroup], op: str, twins: Forge
) -> list[Group | RandomGroup]:
    """End each stored group of an operation with the `twins` of its cases.

    Those are new cases at the group's end, so a case that is added later needs a group of its own.
    """

    def cases(group: Group, stream: Stream) -> Iterator[Case]:
        own = list(group.cases(stream))
        yield from own
        yield from twins_of(own, twins)

    return [
        replace(group, cases=partial(cases, group))
        if isinstance(group, Group) and group.op == op and group.stored
        else group
        for group in groups
    ]


def twins_of(cases: Iterable[Case], twins: Forge) -> Iterator[Case]:
    """Yield the twins of each distinct case that has none among the others."""
    cases = list(cases)
    given, done = [case.inputs for case in cases if TWIN in case.flags], []
    for case in cases:
        has_twin = any(sum(x[k] != case.inputs[k] for k in x) == 1 for x in given)
        if not has_twin and case.inputs not in done:
            done.append(case.inputs)
            for twin in twins(case):
                yield replace(twin, comment=f"{case.comment}; but {twin.comment}")


def after_valid(valid: Case, forgeries: Iterable[Case]) -> Iterator[Case]:
    """Yield each forgery directly after the valid case, which also shows a refusal that is kept."""
    for forgery in forgeries:
        yield valid
        yield replace(forgery, flags=[*forgery.flags, AFTER_VALID])


def long_messages(short: Case, signed: Callable[[bytes], Case], stream: Stream) -> Iterator[Case]:
    """Yield forgeries for a verifier that cuts a message short, and a valid one that it refuses.

    `short` is the valid case of a short message, and `signed` gives that of any other.
    """
    message = short.inputs["message"] + stream.take(messages.WRAP)
    yield changed(
        signed(message[:_BUFFER]),
        f"only the first {_BUFFER} bytes of the message are signed",
        LONG_MESSAGE,
        message=message[: _BUFFER + 1],
    )
    yield short
    comment = f"{messages.WRAP} bytes follow the message that is signed"
    yield changed(short, comment, LONG_MESSAGE, TWIN, message=message)
    valid = signed(message)
    comment = f"a message of {len(message)} bytes"
    yield replace(valid, comment=comment, flags=[*valid.flags, LONG_MESSAGE])


def _other_ends(valid: Case) -> Iterator[Case]:
    yield from other_messages(valid, LONG_MESSAGE)
    longer = valid.inputs["message"] + bytes(messages.WRAP)
    yield changed(valid, f"{messages.WRAP} zero bytes follow it", LONG_MESSAGE, message=longer)


def stored_signatures(parameters: ParameterSet) -> Iterator[Case]:
    """Yield the valid cases of `verify` in a set's file. A user's set has none."""
    for group, test in stored_vectors(parameters) if parameters in built_in_sets() else ():
        if group["op"] == "verify" and test["result"] == "valid":
            inputs = {name: bytes.fromhex(value) for name, value in test["input"].items()}
            yield Case(f"case {test['tcId']}", inputs, test["flags"])


def malformed_twins(parameters: ParameterSet, malformed: Forge) -> Group:
    """Return the group that tries the earlier checks on each valid case of a set's file.

    `malformed` gives forgeries that are refused at once. The long message has its end changed too.
    """

    def cases(stream: Stream) -> Iterator[Case]:
        seen = []
        for valid in stored_signatures(parameters):
            if valid.inputs not in seen:
                seen.append(valid.inputs)
                for forgery in malformed(valid):
                    yield replace(forgery, comment=f"{valid.comment}; but {forgery.comment}")
                if LONG_MESSAGE in valid.flags:
                    yield from after_valid(valid, _other_ends(valid))

    return Group("verify", "each stored signature, malformed", cases, stored=False)
