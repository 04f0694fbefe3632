"""SIKE's values with a zero byte at either end, and ciphertexts that are wrong in one byte."""

from collections.abc import Iterator
from functools import lru_cache, partial

from isokat.base.randomness import Stream
from isokat.families.sike.cases.near_misses import rejected
from isokat.families.sike.oracle import unchecked_j
from isokat.kat import zero_bytes
from isokat.kat.table import Case, Group, Values
from isokat.kat.zero_bytes import FLAG, with_zero_bytes
from isokat.parameters.families.sike import SETS
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sike.scheme import SIKE, masked


def zero_byte_groups(sike: SIKE) -> list[Group]:
    """Return the groups, for plain and compressed sets alike."""
    ops = "keygen encapsulate decapsulate"
    return zero_bytes.zero_byte_groups(sike, ops, "values with zero bytes", _zeros)


@lru_cache(maxsize=4)
def _exchanges(sike: SIKE) -> list[tuple[str, Values]]:
    def keys(stream: Stream) -> tuple[dict[str, bytes], Values]:
        pair = sike.keygen(seed := stream.take(SEED_BYTES))._asdict()
        return pair, {"seed": seed, **pair, "m": sike.draw(seed)[2]}

    def sent(stream: Stream) -> tuple[dict[str, bytes], Values]:
        m = stream.take(sike.parameters.message_bytes)
        return sike.encapsulate(fixed["pk"], m)._asdict(), {**fixed, "m": m}

    fixed = sike.keygen(bytes(SEED_BYTES))._asdict()
    found = with_zero_bytes(sike.parameters, "keys", keys)
    return found + with_zero_bytes(sike.parameters, "ciphertexts", sent)


def _zeros(sike: SIKE, op: str, stream: Stream) -> Iterator[Case]:
    for comment, values in _exchanges(sike):
        if op == "keygen" and "seed" in values:
            yield Case(comment, {"seed": values["seed"]}, [FLAG])
        elif op == "encapsulate":
            yield Case(comment, {"pk": values["pk"], "m": values["m"]}, [FLAG])
        elif op == "decapsulate":
            ct, ss = sike.encapsulate(values["pk"], values["m"])
            yield Case(comment, {"sk": values["sk"], "ct": ct}, [FLAG], pinned={"ss": ss})


def one_byte_groups(sike: SIKE) -> list[Group]:
    """Return the group of a plain set whose usual strategy is known."""
    group = Group("decapsulate", "each byte of c0 in turn", partial(_one_byte, sike))
    return [group] if sike.parameters in SETS else []


def _one_byte(sike: SIKE, stream: Stream) -> Iterator[Case]:
    seed = stream.take(SEED_BYTES)
    (pk, sk), (_, scalar, m) = sike.keygen(seed), sike.draw(seed)
    c0 = sike.encapsulate(pk, m).ct[: -len(m)]
    for at, byte in enumerate(c0):  # clearing a bit keeps a coordinate reduced
        changed = c0[:at] + bytes([byte & byte - 1 if byte else 1]) + c0[at + 1 :]
        ct = changed + masked(m, unchecked_j(sike, scalar, changed))
        yield rejected(sike, sk, ct, f"byte {at}", "OneByte")
