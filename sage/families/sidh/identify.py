"""SIDH keys of either side: the named encodings first, and then plain integers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from isokat.base.byte_strings import cut
from isokat.base.errors import InputError, RefusedError
from isokat.kat.encoding import encodings_of
from isokat.kat.identification import Findings, Match
from isokat.kat.identification.elements import BYTE_ORDERS, STANDARD, readings
from isokat.kat.identification.typed import TypedKey
from isokat.parameters.families.sidh import SIDES, SidhParameters
from isokat.protocols.sidh import SIDH

_MAX_SECRET_BYTES = 512


def _secrets(
    parameters: SidhParameters, side: str, data: TypedKey
) -> Iterator[tuple[tuple[int, ...], str | None, str]]:
    """Yield each reading of a secret: its scalars, the encoding's name, and a description."""
    orders = parameters.side(side).orders
    if isinstance(data, tuple):
        if len(data) == len(orders):
            reduced = tuple(n % N for n, N in zip(data, orders, strict=True))
            yield reduced, None, f"side {side}, decimal"
        return
    for encoding in encodings_of(parameters):
        with suppress(RefusedError):
            scalars = encoding.decode_input({"side": side, "secret": data})["secret"]
            how = "little-endian, signed" if len(orders) > 1 else "little-endian"
            yield tuple(scalars), encoding.name, f"side {side}, {how}"
    size, rest = divmod(len(data), len(orders))
    for order, is_masked in product(BYTE_ORDERS, (True, False)) if size and not rest else ():
        numbers = [int.from_bytes(piece, order) for piece in cut(data, size)]
        moduli = [2 ** N.bit_length() if is_masked else N for N in orders]
        scalars = [n % m % N for n, m, N in zip(numbers, moduli, orders, strict=True)]
        yield tuple(scalars), None, f"side {side}, {order}-endian, unsigned"


def search(sidh: SIDH, secret: TypedKey, public: TypedKey) -> Findings:
    """Find the side and the readings under which the secret gives the public key."""
    if len(secret) > _MAX_SECRET_BYTES:
        raise InputError(f"the secret key has {len(secret)} bytes, more than any scalar")
    keys, matches = readings(sidh.parameters.p, 3, public), []
    for side in SIDES:
        secrets: dict[tuple[int, ...], tuple[list[str], str]] = {}
        for scalars, name, text in _secrets(sidh.parameters, side, secret):
            secrets.setdefault(scalars, ([], text))[0].extend(filter(None, [name]))
        computed = zip(secrets.values(), sidh.public_keys(side, list(secrets)), strict=True)
        matches += [
            Match(names if reading == STANDARD else [], text, reading)
            for ((names, text), ours), (reading, key) in product(computed, keys.items())
            if ours == key
        ]
    notes = (
        f"The public key is a valid one of side {side} when read as {reading}."
        for side, (reading, key) in product(SIDES, keys.items())
        if not matches and sidh.validate(side, key)
    )
    return Findings(matches, list(notes))
