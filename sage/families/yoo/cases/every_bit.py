"""Forgeries that show whether a verifier reads every bit of a signature, and tests every round."""

from collections.abc import Iterator
from functools import partial

from isokat.families.yoo.cases.forgeries import Forger, leaves_nothing_to_chance, with_controls
from isokat.families.yoo.cases.samples import wrong_runs
from isokat.kat.table import Case, Group
from isokat.protocols.yoo import Yoo
from isokat.protocols.yoo.format import HEADER_BYTES

# The cases of a longer signature would take too much room and time.
_MAX_EXHAUSTED_BYTES = 1500


def groups(yoo: Yoo) -> list[Group]:
    """A file holds a bit of every fifth byte, and `crosscheck` computes the rest."""
    if not leaves_nothing_to_chance(yoo):
        return []
    cases = partial(partial, with_controls, yoo)
    if yoo.transform.format.signature_bytes(yoo.parameters.rounds) > _MAX_EXHAUSTED_BYTES:
        return [Group("verify", "the ends of each field", cases(_field_ends), stored=False)]
    return [
        Group("verify", "a bit of every fifth byte", cases(_spaced_bits)),
        Group("verify", "every round wrong in turn", cases(_every_round)),
        Group("verify", "every bit", cases(_every_bit), stored=False),
    ]


def _spaced_bits(forger: Forger) -> Iterator[Case]:
    """Flip all the bits of the header, too."""
    for bit in range(8 * HEADER_BYTES):
        yield forger.flipped(forger.plain, bit, "the plain form")
    for byte in range(HEADER_BYTES, len(forger.plain), 5):
        yield forger.flipped(forger.plain, 8 * byte + forger.stream.below(8), "the plain form")


def _every_round(forger: Forger) -> Iterator[Case]:
    for number, honest in enumerate(forger.runs):
        for comment, flag, challenge, run in wrong_runs(forger.yoo, honest):
            if not comment.startswith("j2"):
                break
            yield forger.case(
                f"round {number}: {comment}", flag, forger.with_run(number, run, challenge)
            )


def _every_bit(forger: Forger) -> Iterator[Case]:
    for bit in range(8 * len(forger.plain)):
        yield forger.flipped(forger.plain, bit, "the plain form")
    for number in (n for n, round in enumerate(forger.rounds) if round.challenge):
        response = forger.span(number, True)[-forger.format.response_bytes(1, True) :]
        for bit in range(8 * response.start, 8 * response.stop):
            yield forger.flipped(forger.compressed, bit, f"the response of round {number}")


def _field_ends(forger: Forger) -> Iterator[Case]:
    parameters = forger.yoo.parameters
    for byte in range(HEADER_BYTES):
        yield forger.flipped(forger.plain, 8 * byte, "the header")
    for number in forger.last_with(0), forger.last_with(1):
        span, size = forger.span(number, False), 2 * parameters.field_bytes
        starts = [span.start + k for k in (0, 1, 1 + size, 1 + 2 * size)]
        starts.append(starts[-1] + parameters.hash_bytes)
        for start, stop in zip(starts, [*starts[1:], span.stop], strict=True):
            for bit in 8 * start + 1, 8 * stop - 1:
                yield forger.flipped(forger.plain, bit, f"round {number}")
