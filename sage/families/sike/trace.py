"""SIKE's intermediate values: the secret walk, and then j, m and c0 as bytes."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from isokat.base.errors import RefusedError
from isokat.families.sidh.trace import public_key_trace, walk_trace
from isokat.families.sike.oracle import unchecked_j
from isokat.fields.encoding import Pair
from isokat.kat.table import Trace
from isokat.parameters.families.sidh import other_side
from isokat.protocols.sidh.keys import decode_public
from isokat.protocols.sike.scheme import SIKE, masked
from isokat.protocols.sike.steps import CompressedSteps


class Decryption(NamedTuple):
    """What a decapsulation holds before it compares. `c0` is the one that m gives.

    Unless `is_exact`, the ciphertext is no key, and j depends on a program's formulas.
    """

    s: bytes
    scalar: int
    j: bytes
    m: bytes
    c0: bytes
    is_exact: bool


def decrypt(sike: SIKE, sk: bytes, ct: bytes) -> Decryption:
    """Decrypt and encrypt again, refusing only a ciphertext that does not decode."""
    sike.rejection_secret(sk, ct)  # refuses what decapsulate does
    size, key_size, steps = sike.parameters.message_bytes, sike.parameters.key_bytes, sike.steps
    scalar, c0 = int.from_bytes(sk[size:][:key_size], "little"), ct[:-size]
    [received] = steps.receive([c0])
    if received is None:
        raise RefusedError("the ciphertext does not decode")
    is_exact = isinstance(steps, CompressedSteps) or sike.sidh.validate("a", c0)
    j = steps.receiver_js([(scalar, received)])[0] if is_exact else unchecked_j(sike, scalar, c0)
    if j is None:
        raise RefusedError("the ciphertext gives no kernel")
    if isinstance(steps, CompressedSteps):
        is_exact = _names_its_basis(steps, c0)
    m, pk = masked(ct[-size:], j), sk[size + key_size :][: sike.parameters.lengths["pk"]]
    [again] = steps.ephemeral_keys([steps.ephemeral_scalar(m + pk)])
    return Decryption(sk[:size], scalar, j, m, again, is_exact)


def _names_its_basis(steps: CompressedSteps, c0: bytes) -> bool:
    """Tell whether the last two bytes are those that A gives. Programs read others differently."""
    with suppress(RefusedError):
        return steps.c0_format.compress(steps.c0_format.decompress([c0]))[0][-2:] == c0[-2:]
    return False


def _agreement(sike: SIKE, side: str, scalar: int, name: str, key: bytes) -> Trace:
    basis: Sequence[Pair]
    if isinstance(steps := sike.steps, CompressedSteps) and name == "pk":
        [(found, matrix)] = steps.pk_format.read([key])
        basis = steps.pk_format.torsion.triples([found], [matrix], steps.pk_format.batch)[0][1:]
    elif isinstance(steps, CompressedSteps):
        [basis] = steps.c0_format.decompress([key])
    else:
        basis = decode_public(key, sike.parameters)
    return walk_trace(sike.parameters.p, sike.parameters.side(side), basis, [scalar])


def keygen_trace(sike: SIKE, seed: bytes) -> Trace:
    """Yield what is drawn, and the walk."""
    s, scalar, _ = sike.draw(seed)
    yield from (("s", s.hex()), ("scalar", hex(scalar)))
    yield from public_key_trace(sike.sidh, sike.steps.static_side, scalar)


def encapsulate_trace(sike: SIKE, pk: bytes, m: bytes) -> Trace:
    """Yield the ephemeral scalar, c0, the walk from pk, and j."""
    ct, r = sike.encapsulate(pk, m).ct, sike.steps.ephemeral_scalar(m + pk)
    yield from (("scalar", hex(r)), ("c0", ct[: -len(m)].hex()))
    yield from _agreement(sike, other_side(sike.steps.static_side), r, "pk", pk)
    yield "j", sike.steps.sender_js([(r, pk)])[0].hex()


def decapsulate_trace(sike: SIKE, sk: bytes, ct: bytes) -> Trace:
    """Yield the walk from the ciphertext, if there is one, and j, m and the recomputed c0."""
    found = decrypt(sike, sk, ct)
    with suppress(RefusedError):
        yield from _agreement(sike, sike.steps.static_side, found.scalar, "ct", ct[: -len(found.m)])
    yield from (("j", found.j.hex()), ("m", found.m.hex()), ("c0", found.c0.hex()))
