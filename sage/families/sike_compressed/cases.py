"""Compressed SIKE's groups of test cases."""

from collections.abc import Iterator, Mapping
from functools import partial

from isokat.base.byte_strings import flipped, integers
from isokat.base.randomness import Stream
from isokat.families.sidh.cases.validation import Spoilt
from isokat.families.sike import cases as plain
from isokat.families.sike.cases import extremes, near_misses
from isokat.fields.encoding import byte_length, encode
from isokat.kat import forgeries
from isokat.kat.table import Case, Group, RandomGroup, Values
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sidh.keys import encode_elements
from isokat.protocols.sike.scheme import SIKE, masked

# Found by trying small integers: the seed of a key, and a message for the key of the zero seed,
# whose searches for a basis are the longest.
_LONG_SEARCHES: Mapping[str, tuple[int, int]] = {
    "sike-p434-compressed": (7546, 9480),
    "sike-p503-compressed": (3493, 11583),
    "sike-p610-compressed": (3411, 6686),
    "sike-p751-compressed": (1813, 1236),
}

# Likewise found: a message whose index is past the table, and is not the count of admissible r.
_PAST_THE_TABLE: Mapping[str, int] = {
    "sike-p434-compressed": 9480,
    "sike-p503-compressed": 444858,
    "sike-p610-compressed": 76120,
    "sike-p751-compressed": 66242,
}


def _compressions(sike: SIKE, stream: Stream) -> Iterator[Case]:
    for side, flags in ("a", []), ("b", ["ChosenSign"]):
        scalars = [0, 1, stream.below(sike.parameters.side(side).order)]
        for n, public in zip(("0", "1", "n"), sike.sidh.public_keys(side, scalars), strict=True):
            yield Case(f"the SIDH key of the secret {n}", {"side": side, "public": public}, flags)


def _long_keygens(sike: SIKE, stream: Stream) -> Iterator[Case]:
    if long := _LONG_SEARCHES.get(sike.parameters.name):
        seed = encode(long[0], SEED_BYTES)
        yield Case(f"r2 = {sike.keygen(seed).pk[-2]}", {"seed": seed}, ["LongSearch"])


def _long_exchanges(sike: SIKE) -> Iterator[tuple[str, Values]]:
    """Yield a comment and the values of each exchange with a long search."""
    size = sike.parameters.message_bytes
    if long := _LONG_SEARCHES.get(sike.parameters.name):
        for seed, m in (long[0], 0), (0, long[1]):
            pk, sk = sike.keygen(encode(seed, SEED_BYTES))
            ct, ss = sike.encapsulate(pk, encode(m, size))
            comment = f"r2 = {pk[-2]} in pk, and the index {ct[-size - 1]} in ct"
            yield comment, {"pk": pk, "sk": sk, "m": encode(m, size), "ct": ct, "ss": ss}


def _replaced(data: bytes, start: int, part: bytes) -> bytes:
    return data[:start] + part + data[start + len(part) :]


def _spoilt_alike(sike: SIKE, data: bytes, numbers: int, size: int) -> Iterator[Spoilt]:
    """Spoil the coordinates and the curve, with which a public key and a ciphertext both begin."""
    p, A_at = sike.parameters.p, numbers * size
    width = byte_length(p)
    yield "all coordinates 0", _replaced(data, 0, bytes(A_at)), "Dependent"
    for A in 0, 1, 2:
        yield f"A = {A}", _replaced(data, A_at, encode((A, 0), width)), "NoBasis"
    order = 3**sike.parameters.e3 if numbers == 3 else 2**sike.parameters.e2
    for name, start, length, modulus in ("a coordinate", 0, size, order), ("A", A_at, width, p):
        unreduced = int.from_bytes(data[start : start + length], "little") + modulus
        if unreduced < 256**length:
            comment = f"its modulus added to {name}"
            yield comment, _replaced(data, start, encode(unreduced, length)), "Unreduced"


def _encapsulations(sike: SIKE, stream: Stream) -> Iterator[Case]:
    for number, seed in enumerate(plain.nist_seeds()):
        pk, m = sike.keygen(seed).pk, sike.draw(seed)[2]
        yield Case(f"record {number}", {"pk": pk, "m": m}, ["NistRecord", "ChosenSign"])
    for comment, values in _long_exchanges(sike):
        yield Case(comment, {"pk": values["pk"], "m": values["m"]}, ["LongSearch", "ChosenSign"])
    r1, r2, flags = pk[-3:]
    for comment, spoilt, flag in (
        ("r1 = 127", pk[:-3] + bytes([r1 | 127, r2, flags]), "OversizedIndex"),
        ("r2 = 255", pk[:-3] + bytes([r1, 255, flags]), "OversizedIndex"),
        ("r1 = 0", pk[:-3] + bytes([r1 & 128, r2, flags]), "WrongIndex"),
        ("r2 = r1", pk[:-3] + bytes([r1, r1 & 127, flags]), "WrongIndex"),
        ("an unused flag", pk[:-3] + bytes([r1, r2, flags | 4]), "WrongIndex"),
        *_spoilt_alike(sike, pk, 3, sike.compression.parameters.ratio_bytes),
        ("one byte fewer", pk[:-1], "WrongLength"),
        ("one byte more", pk + b"\0", "WrongLength"),
    ):
        yield Case(comment, {"pk": spoilt, "m": m}, [flag], valid=False)


def _decrypting_to(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> bytes:
    """Return the ciphertext of any valid c0, with m masked for the secret that it gives."""
    key = encode_elements(sike.compression.c0_format.decompress([c0])[0], sike.parameters)
    return c0 + masked(m, sike.sidh.shared_secret("a", scalar, key))


def _same_message(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[Spoilt]:
    """Change one coordinate, keeping a basis."""
    for k in range(4):
        ct = _decrypting_to(sike, scalar, flipped(c0, 8 * k * sike.parameters.key_bytes + 2), m)
        yield f"only coordinate {k} differs", ct, "SameMessage"


def _near_misses(sike: SIKE, scalar: int, c0: bytes, m: bytes) -> Iterator[Spoilt]:
    """Change the coordinates in either sign, and then only the curve."""
    form, p, width = sike.compression.c0_format, sike.parameters.p, sike.parameters.field_bytes
    A_at = 4 * sike.parameters.key_bytes
    *_, (where, cancelling) = forgeries.near_misses(c0)
    changes = {
        "only coordinate 3 differs": flipped(c0, 6 * A_at + 2),
        f"one bit of {where}": cancelling,
    }
    for comment, ct, flag in _same_message(sike, scalar, form.negate(c0), m):
        yield f"with the other sign, {comment}", ct, flag
    a, b = integers(c0[A_at:-2], width)
    for part, A in ("real", (-a % p, b)), ("imaginary", (a, -b % p)):
        changed = c0[:A_at] + encode(A, width) + form.search(A)[0]
        changes[f"the coordinates are right, and A has another {part} part"] = changed
    for comment, changed in changes.items():
        yield comment, _decrypting_to(sike, scalar, changed, m), "SameMessage"


def _decapsulations(sike: SIKE, stream: Stream) -> Iterator[Case]:
    seed, parameters = plain.nist_seeds()[0], sike.parameters
    (pk, sk), (_, scalar, m) = sike.keygen(seed), sike.draw(seed)
    ours = sike.encapsulate(pk, m)
    for flag, (ct, ss) in ("ChosenSign", ours), ("OtherSign", sike.other_sign(ours.ct, m)):
        yield Case("record 0", {"sk": sk, "ct": ct}, ["NistRecord", flag], pinned={"ss": ss})
    for comment, values in _long_exchanges(sike):
        inputs = {"sk": values["sk"], "ct": values["ct"]}
        yield Case(comment, inputs, ["LongSearch"], pinned={"ss": values["ss"]})
    ct, size, index_at = ours.ct, parameters.key_bytes, len(ours.ct) - len(m) - 1
    places = {f"coordinate {k}": k * size + 1 for k in range(4)}
    places |= {"A": 4 * size, "A's character": index_at - 1, "the masked message": len(ct) - 1}
    for comment, spoilt, flag in (
        *((f"a bit of {name}", flipped(ct, 8 * at), "") for name, at in places.items()),
        ("the next index", _replaced(ct, index_at, bytes([ct[index_at] + 1])), "WrongIndex"),
        ("the index 255", _replaced(ct, index_at, b"\xff"), "OversizedIndex"),
        ("P negated alone", sike.compression.c0_format.negate(ct)[: 2 * size] + ct[2 * size :], ""),
        *_spoilt_alike(sike, ct, 4, size),
        *_same_message(sike, scalar, ct[: -len(m)], m),
    ):
        yield near_misses.rejected(sike, sk, spoilt, comment, flag)
    for comment, unfit in ("one byte fewer", ct[:-1]), ("one byte more", ct + b"\0"):
        yield Case(comment, {"sk": sk, "ct": unfit}, ["WrongLength"], valid=False)


def _past_the_table(sike: SIKE, op: str, stream: Stream) -> Iterator[Case]:
    if (number := _PAST_THE_TABLE.get(sike.parameters.name)) is None:
        return
    (pk, sk), m = sike.keygen(bytes(SEED_BYTES)), encode(number, sike.parameters.message_bytes)
    ct, ss = sike.encapsulate(pk, m)
    comment, flags = f"the index {ct[-len(m) - 1]}", ["PastTheTable"]
    if op == "encapsulate":
        yield Case(comment, {"pk": pk, "m": m}, [*flags, "ChosenSign"])
    else:
        yield Case(comment, {"sk": sk, "ct": ct}, flags, pinned={"ss": ss})


def _one_byte(sike: SIKE, stream: Stream) -> Iterator[Case]:
    """Any byte of a coordinate can change, and leave a valid key.

    A change that keeps the kernel is left out: Microsoft's code compares only the kernel.
    """
    seed, size = stream.take(SEED_BYTES), sike.parameters.key_bytes
    (pk, sk), (_, scalar, m) = sike.keygen(seed), sike.draw(seed)
    honest = sike.encapsulate(pk, m).ct
    c0, places = honest[: -len(m)], range(4 * size)
    changed = [flipped(c0, 8 * at + (0 if at % size else 2)) for at in places]
    keys = [tuple(key) for key in sike.compression.c0_format.decompress(changed)]
    js = sike.sidh.agree("a", [(scalar,)] * len(places), keys)
    for at, other, j in zip(places, changed, js, strict=True):
        if j and not honest.endswith(c1 := masked(m, j)):
            yield near_misses.rejected(sike, sk, other + c1, f"byte {at}", "OneByte")


def groups(sike: SIKE) -> list[Group | RandomGroup]:
    """Return the groups. Those of seeds and of random exchanges are SIKE's."""
    shared, source = plain.kem_groups(sike, ["ChosenSign"]), plain.SOURCE
    rejections = partial(_decapsulations, sike)
    found = [
        Group("compress_key", "SIDH keys in SIKE's two formats", partial(_compressions, sike)),
        Group("encapsulate", "chosen and damaged keys", partial(_encapsulations, sike), source),
        Group("decapsulate", "both signs, and implicit rejection", rejections, source),
        *(group for group in shared if group.op == "keygen" or isinstance(group, RandomGroup)),
        Group("keygen", "a long search for a basis", partial(_long_keygens, sike)),
        *(
            Group(op, "an index past the table", partial(_past_the_table, sike, op))
            for op in ("encapsulate", "decapsulate")
        ),
        *extremes.zero_byte_groups(sike),
        Group("decapsulate", "each byte of the coordinates in turn", partial(_one_byte, sike)),
    ]
    return near_misses.with_near_misses(sike, found, _near_misses)
