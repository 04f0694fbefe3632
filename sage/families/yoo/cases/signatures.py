"""Honest keys, transcripts and signatures."""

from collections.abc import Iterator, Sequence
from functools import partial

from isokat.base.randomness import Stream
from isokat.families.yoo.cases.samples import MESSAGE, draw_signer, is_small
from isokat.kat.table import Case, Group, RandomGroup
from isokat.protocols.yoo import Yoo


def _seeds(streams: Sequence[Stream]) -> Iterator[Case]:
    return (Case("a random seed", {"seed": stream.take(32)}) for stream in streams)


def _known_signer(yoo: Yoo) -> dict[str, bytes]:
    """Return the inputs of the one signature that is also given round by round."""
    return {"secret": yoo.random_secret(b"signer"), "message": MESSAGE, "seed": bytes(range(32))}


def _transcripts(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    rounds = range(yoo.parameters.rounds)
    for number in rounds if is_small(yoo) else sorted({*rounds[:9], rounds[-1]}):
        yield Case(f"round {number}", _known_signer(yoo) | {"round": number})


def _signatures(yoo: Yoo, stream: Stream) -> Iterator[Case]:
    known, slow = _known_signer(yoo), [] if is_small(yoo) else ["Slow"]
    yield Case("the signature of the transcript", known, slow)
    yield Case("the same, compressed", {**known, "compressed": True}, [*slow, "Compressed"])
    size = yoo.parameters.secret_bytes
    for comment, secret in ("a short secret", bytes(size - 1)), ("all ones", b"\xff" * size):
        yield Case(comment, known | {"secret": secret}, ["InvalidKey"], valid=False)
    if is_small(yoo):
        yield Case("another seed", known | {"seed": stream.take(32)})
        yield Case("an empty message and seed", known | {"message": b"", "seed": b""})
        yield Case("a message longer than SHAKE's rate", known | {"message": stream.take(300)})
        yield Case("the secret 0", known | {"secret": bytes(size)}, ["Extreme"])


def _random_signatures(yoo: Yoo, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        secret, compressed = yoo.random_secret(stream.take(32)), bool(stream.below(2))
        inputs = {
            "secret": secret,
            "message": stream.take(stream.below(64)),
            "seed": stream.take(32),
        }
        flags = ["Slow"] * (not is_small(yoo)) + ["Compressed"] * compressed
        yield Case("a random signer", {**inputs, "compressed": compressed}, flags)


def _conversions(yoo: Yoo, compressed: bool, stream: Stream) -> Iterator[Case]:
    """Yield signatures to be turned into the named form."""
    for _ in range(2 if is_small(yoo) else 1):
        secret, _, seed = draw_signer(yoo, stream)
        given = yoo.sign(secret, MESSAGE, seed, compressed=not compressed)
        yield Case("a random signature", {"signature": given})
    if is_small(yoo):
        result = yoo.sign(secret, MESSAGE, seed, compressed=compressed)
        yield Case("one that has this form already", {"signature": result})
    yield Case("one byte fewer", {"signature": given[:-1]}, ["WrongLength"], valid=False)


def _random_verifications(yoo: Yoo, streams: Sequence[Stream]) -> Iterator[Case]:
    for stream in streams:
        secret, public, seed = draw_signer(yoo, stream)
        message, compressed = stream.take(stream.below(64)), bool(stream.below(2))
        signature = yoo.sign(secret, message, seed, compressed=compressed)
        inputs = {"public": public, "message": message, "signature": signature}
        yield Case("a random signature", inputs, ["Compressed"] * compressed)


def groups(yoo: Yoo) -> list[Group | RandomGroup]:
    """At full size the random signatures are made only when a count is asked for."""
    small = is_small(yoo)
    count, chunk = (8, 16) if small else (0, 1)
    return [
        RandomGroup("keygen", "random keys", _seeds, count=4),
        Group("transcript", "one signature, round by round", partial(_transcripts, yoo)),
        Group("sign", "chosen signatures", partial(_signatures, yoo)),
        RandomGroup("sign", "random signatures", partial(_random_signatures, yoo), count, chunk),
        Group("compress", "to the compressed form", partial(_conversions, yoo, True), stored=small),
        Group("decompress", "to the plain form", partial(_conversions, yoo, False), stored=small),
        RandomGroup(
            "verify", "valid signatures", partial(_random_verifications, yoo), count, chunk
        ),
    ]
