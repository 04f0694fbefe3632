"""SIKE's values with a zero byte at either end, and ciphertexts that are wrong in one byte."""

from collections.abc import Iterator
from functools import lru_cache, partial

from isokat.backends.sidh import load_columns
from isokat.base.randomness import Stream
from isokat.curves.strategy import optimal_strategy
from isokat.families.sike.near_misses import rejected
from isokat.kat.table import Case, Group, Values
from isokat.kat.zero_bytes import FLAG, has_zero_byte_cases, with_zero_bytes
from isokat.parameters.families.sike import SETS, SikeParameters
from isokat.protocols.drbg import SEED_BYTES
from isokat.protocols.sidh.keys import decode_public, encode_elements
from isokat.protocols.sike.scheme import SIKE, masked

# Side b's strategy at p434 in Microsoft's PQCrypto-SIDH. Its others are optimal ones.
_P434_SPLITS = """
66 33 17 9 5 3 2 1 1 1 1 2 1 1 1 4 2 1 1 1 2 1 1 8 4 2 1 1 1 2 1 1 4 2 1 1 2 1 1 16 8 4 2 1 1 1
2 1 1 4 2 1 1 2 1 1 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1 32 16 8 4 3 1 1 1 1 2 1 1 4 2 1 1 2 1 1 8 4 2
1 1 2 1 1 4 2 1 1 2 1 1 16 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1 8 4 2 1 1 2 1 1 4 2 1 1 2 1 1
"""


def zero_byte_groups(sike: SIKE) -> list[Group]:
    """Return the groups, for plain and compressed sets alike."""
    ops = ("keygen", "encapsulate", "decapsulate") if has_zero_byte_cases(sike.parameters) else ()
    return [Group(op, "values with zero bytes", partial(_zeros, sike, op)) for op in ops]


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


def _usual_splits(parameters: SikeParameters) -> tuple[int, ...]:
    if parameters.name == "sike-p434":
        return tuple(map(int, _P434_SPLITS.split()))
    return optimal_strategy(parameters.e3, multiply=106, evaluate=100).splits


def unchecked_j(sike: SIKE, scalar: int, c0: bytes) -> bytes:
    """Return what code with Microsoft's formulas and strategy takes for j, if it tests nothing.

    No valid key lies within a byte of another, so c0 is invalid, and the result is no isogeny's.
    """
    loops = sike.sidh.isogenies.single
    points = load_columns(loops, [decode_public(c0, sike.parameters)])
    curve = loops.curve_through(*points)
    [K] = loops.combine([(loops.basis(curve, *points), [scalar], 1, 0)])
    image, _, _ = loops.chain(curve, K, 3, _usual_splits(sike.parameters), [])
    [[j]] = loops.affine([loops.j_invariant(image)])
    return encode_elements([j or (0, 0)], sike.parameters)


def _one_byte(sike: SIKE, stream: Stream) -> Iterator[Case]:
    seed = stream.take(SEED_BYTES)
    (pk, sk), (_, scalar, m) = sike.keygen(seed), sike.draw(seed)
    c0 = sike.encapsulate(pk, m).ct[: -len(m)]
    for at, byte in enumerate(c0):  # clearing a bit keeps a coordinate reduced
        changed = c0[:at] + bytes([byte & byte - 1 if byte else 1]) + c0[at + 1 :]
        ct = changed + masked(m, unchecked_j(sike, scalar, changed))
        yield rejected(sike, sk, ct, f"byte {at}", "OneByte")
