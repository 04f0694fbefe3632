"""The readings of a public key that is a row of elements of F_p^2."""

from contextlib import suppress
from itertools import product

from isokat.base.byte_strings import cut
from isokat.base.errors import InputError, RefusedError
from isokat.fields.encoding import ByteOrder, byte_length
from isokat.kat.identification.typed import TypedKey
from isokat.kat.residues import CurveFormat, word_length

STANDARD = "plain, little-endian, real part first"
BYTE_ORDERS: tuple[ByteOrder, ...] = ("little", "big")


def readings(p: int, elements: int, public: TypedKey) -> dict[str, bytes]:
    """Return the key in our own form under each reading, by the reading's description."""
    sizes = sorted({byte_length(p), word_length(p)})
    if isinstance(public, tuple):
        if len(public) != 2 * elements or not all(0 <= n < 256 ** sizes[0] for n in public):
            raise InputError(f"in decimal, the public key must be {2 * elements} residues")
        found = readings(p, elements, b"".join(n.to_bytes(sizes[0], "little") for n in public))
        return {k.replace("little-endian", "decimal"): x for k, x in found.items() if "little" in k}
    size, rest = divmod(len(public), 2 * elements)
    if rest or size not in sizes:
        wanted = " or ".join(str(2 * elements * size) for size in sizes)
        raise InputError(f"the public key has {len(public)} bytes, and should have {wanted}")
    parts, found = cut(public, size), {}
    for scaled, order, swap in product((False, True), BYTE_ORDERS, (0, 1)):
        form = CurveFormat(p, size, scaled, order)
        name = f"{form}, {'imaginary' if swap else 'real'} part first"
        with suppress(RefusedError):
            coordinates = (form.decode(parts[k ^ swap]) for k in range(len(parts)))
            key = b"".join(c.to_bytes(sizes[0], "little") for c in coordinates)
            found[name if size == sizes[0] else f"{name}, in whole words"] = key
    return found
