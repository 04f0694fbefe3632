"""Signatures and keys that are wrong in one way. Most would pass a verifier that lacks one test."""

from collections.abc import Iterator
from functools import partial

from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.families.csi_fish.cases.samples import (
    ORDINARY,
    STORED_CURVES,
    is_small,
    is_toy,
    response_at,
    sample,
    shifted,
    signed,
    slow,
)
from isokat.families.csi_fish.flags import FLAGS
from isokat.families.csi_fish.operations import format_of
from isokat.kat import zero_bytes
from isokat.kat.flags import Bug
from isokat.kat.table import Case, Group
from isokat.protocols.csi_fish import CSIFiSh
from isokat.protocols.csi_fish.format import DIGEST_BYTES, NODE_BYTES


class _SampleForger:
    """Makes cases from the set's sample."""

    def __init__(self, fish: CSIFiSh) -> None:
        self.fish, self.form, self.known = fish, format_of(fish), sample(fish)
        self.t = fish.parameters.t
        self.p = fish.parameters.p
        self.is_merkle = fish.parameters.is_merkle
        self.signature = signed(fish, self.known.message, self.known.commitments)
        self.end = response_at(fish, self.t - 1).stop
        self.response = partial(shifted, fish, self.signature)
        self.honest = {
            "public": self.known.public,
            "message": self.known.message,
            "signature": self.signature,
        }

    def case(self, comment: str, flag: str, **changes: bytes) -> Case:
        """Return the honest case with some of its inputs replaced."""
        is_walked = FLAGS[flag].finds is Bug.FORGERY
        flags = [flag, *(slow(self.fish) if is_walked else ())]
        return Case(comment, self.honest | changes, flags, valid=False)

    def key_with(self, index: int, A: int) -> bytes:
        """Return the simple key with one curve replaced."""
        curves = self.form.read_curves(self.known.public)
        return self.form.write_curves([*curves[:index], A, *curves[index + 1 :]])


def _first(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    forger = _SampleForger(fish)
    flags = [zero_bytes.FLAG, *slow(fish)]
    yield Case("a valid signature, whose digest begins with 00", forger.honest, flags)
    yield forger.case("another message", "OtherMessage", message=forger.known.message + b"!")
    plus_h = forger.response(0, fish.class_number)
    yield forger.case("the first response plus h", "OutOfRange", signature=plus_h)
    if len(forger.known.public) <= STORED_CURVES * 64:
        yield forger.case("a byte appended", "WrongLength", signature=forger.signature + b"\0")


def _malformed(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    forger, h = _SampleForger(fish), fish.class_number
    signature, public, case = forger.signature, forger.known.public, forger.case
    yield case("no offset h in the first response", "OutOfRange", signature=forger.response(0, -h))
    yield case("the last response plus h", "OutOfRange", signature=forger.response(forger.t - 1, h))
    yield case("no signature", "WrongLength", signature=b"")
    yield case("a byte fewer", "WrongLength", signature=signature[:-1])
    yield case("a node's length appended", "WrongLength", signature=signature + bytes(NODE_BYTES))
    yield case("a key with a byte fewer", "WrongLength", public=public[:-1])
    yield case("a key with a byte appended", "WrongLength", public=public + b"\0")
    yield from (_merkle if forger.is_merkle else _simple)(forger)


def _simple(forger: _SampleForger) -> Iterator[Case]:
    curves, p = forger.form.read_curves(forger.known.public), forger.p
    challenged = [c.curve for c in forger.known.challenges]
    places = {"a challenged": challenged[0]}
    if unchallenged := sorted(set(range(len(curves))) - set(challenged)):
        places["an unchallenged"] = unchallenged[-1]
    for place, i in places.items():
        for flag, A in ("Unreduced", curves[i] + p), ("Singular", 2), ("Ordinary", ORDINARY):
            comment = f"{place} curve of the key is {flag.lower()}"
            yield forger.case(comment, flag, public=forger.key_with(i, A))


def _merkle(forger: _SampleForger) -> Iterator[Case]:
    signature, end, (*others, B) = forger.signature, forger.end, forger.known.commitments
    inserted = signature[:end] + bytes(NODE_BYTES) + signature[end:]
    yield forger.case("16 bytes before the nodes", "WrongLength", signature=inserted)
    for flag, A in ("Unreduced", B + forger.p), ("Singular", 2), ("Ordinary", ORDINARY):
        answered = signed(forger.fish, forger.known.message, [*others, A])
        yield forger.case(f"the last commitment is {flag.lower()}", flag, signature=answered)


def _wrong(fish: CSIFiSh, stream: Stream) -> Iterator[Case]:
    forger = _SampleForger(fish)
    known, signature, case = forger.known, forger.signature, forger.case
    indices = [c.curve for c in known.challenges]
    repeats = [j for j, i in enumerate(indices) if forger.is_merkle and indices.count(i) > 1]
    twins = [j for j in repeats if indices[j] == indices[repeats[0]]]
    rounds = range(forger.t) if is_toy(fish) else sorted({0, forger.t - 1, *twins[:1], *twins[-1:]})
    for j in rounds:
        flag = "RepeatedIndex" if j in repeats else "WrongRound"
        yield case(f"response {j} plus 1", flag, signature=forger.response(j, 1, wrap=True))
    if forger.is_merkle:
        for name, bit in ("root", 8 * NODE_BYTES - 1), ("tree's key", 8 * NODE_BYTES):
            yield case(f"a bit of the {name}", "OtherKey", public=flipped(known.public, bit))
        bits = {"the last node": 8 * len(signature) - 1} if signature[forger.end :] else {}
    else:
        curves = forger.form.read_curves(known.public)
        for i in [i for i in indices if curves[i]][:1]:
            twisted = forger.key_with(i, forger.p - curves[i])
            yield case("a challenged curve is twisted", "OtherKey", public=twisted)
        bits = {"the digest's start": 0, "the digest's end": 8 * DIGEST_BYTES - 1}
    for name, bit in bits.items():
        yield case(f"a bit of {name}", "FlippedBit", signature=flipped(signature, bit))


def groups(fish: CSIFiSh) -> list[Group]:
    """At full size, `crosscheck` computes most of them when it needs them."""
    return [
        Group("verify", "a signature, and the first forgeries", partial(_first, fish)),
        Group("verify", "malformed input", partial(_malformed, fish), stored=is_small(fish)),
        Group("verify", "well-formed forgeries", partial(_wrong, fish), stored=is_toy(fish)),
    ]
