"""A field function whose arguments are known or supposed, and whether its results are right."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import gmpy2

from isokat.kat.field.recipe import Components
from isokat.kat.library.field.limbs import Limbs
from isokat.kat.library.field.names import FieldName
from isokat.kat.library.host import Host, Sweep
from isokat.kat.library.symbols import source_name

StoredOperands = Sequence[Components]

ORDERS = {
    1: ("c a", "a c", "c=a"),
    2: ("c a b", "a b c", "c=a b", "b c=a"),
}
"""By the number of operands, the orders of arguments. c is the result, and c=a is in place."""


def times(a: Components, b: Components) -> Components:
    """Multiply over the integers, with i^2 = -1."""
    x = gmpy2.mpz(a[0])
    if len(a) == 1:
        return (x * b[0],)
    y = gmpy2.mpz(a[1])
    return x * b[0] - y * b[1], x * b[1] + y * b[0]


def over_integers(op: str, operands: StoredOperands) -> Components:
    """Return a sum, a difference or a product over the integers."""
    a, b = operands[0], operands[-1]
    if op in ("add", "sub"):
        return tuple([x + y if op == "add" else x - y for x, y in zip(a, b, strict=True)])
    return times(a, b)


@dataclass(frozen=True)
class Routine:
    """It computes `name.op` on elements that are stored times 2^shift, in `limbs`.

    With a `half`, it gives only that part of the result. `origin` tells it from its namesakes.
    """

    host: Host
    name: FieldName
    origin: str
    p: int
    order: str
    limbs: Limbs
    shift: int
    half: int | None = None

    @property
    def label(self) -> str:
        """Its name in a report."""
        return source_name(self.name.symbol) + self.origin

    @cached_property
    def result_limbs(self) -> Limbs:
        """The layout of its result."""
        return self.limbs if self.half is None else self.limbs.base

    @cached_property
    def _modulus(self) -> int:
        modulus: int = gmpy2.mpz(self.p)
        return modulus

    def sweep(self, records: bytes, timeout: float) -> Sweep:
        """Call it on each group of packed operands."""
        return self.host.sweep(self.name.symbol, self.order, self.limbs.extent, records, timeout)

    def pack(self, cases: Iterable[StoredOperands]) -> bytes:
        """Return the records for `sweep`."""
        pack = self.limbs.pack
        return b"".join([pack(parts) for operands in cases for parts in operands])

    def own_part(self, whole: Components) -> Components:
        """Return as much of a result as it gives."""
        return whole if self.half is None else whole[self.half :][:1]

    def is_right(self, operands: StoredOperands, c: Components) -> bool:
        """Compare modulo p, since a result need not be reduced. Either square root will do."""
        op, shift, a = self.name.op, self.shift, operands[0]
        if op == "invert":
            found, due = times(c, a), (1 << 2 * shift, 0)[: len(a)]
        elif op == "sqrt":
            found, due = times(c, c), tuple([x << shift for x in a])
        elif op in ("add", "sub"):
            found, due = c, over_integers(op, operands)
        else:
            found, due = tuple([x << shift for x in c]), self.own_part(times(a, operands[-1]))
        p = self._modulus
        return not (found[0] - due[0]) % p and (len(c) == 1 or not (found[1] - due[1]) % p)

    def right_value(self, operands: StoredOperands, result: bytes) -> Components | None:
        """Return the integers in a result's bytes, if they are right."""
        limbs = self.result_limbs
        if self.is_right(operands, c := limbs.unpack(result)):
            return c
        if not limbs.is_saturated and self.is_right(operands, c := limbs.unpack(result, True)):
            return c
        return None
