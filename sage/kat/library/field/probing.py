"""Recognising field functions by what they do with random operands.

A product c = a b / R gives away its radix and its R. The other operations are then tried in the
forms of the products. A function that is not recognised is not checked, and so cannot fail.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from random import Random

from isokat.kat.field.recipe import ARITY, Components
from isokat.kat.library.field.limbs import Limbs, all_limbs, usual_limbs
from isokat.kat.library.field.names import PRODUCTS, FieldName
from isokat.kat.library.field.routines import ORDERS, Routine, StoredOperands, over_integers, times
from isokat.kat.library.host import Host, Sweep
from isokat.kat.process import TIMED_OUT

_SECONDS = 2.0
_MAX_CRASHES = 3
_GLANCES = 3
_SAMPLES, _SAMPLES_OF_A_POWER = 64, 24

_StoredForm = tuple[Limbs, int]
"""The limbs of an element of F_p, and the exponent of R."""


class _UncallableError(Exception):
    """The function crashes or hangs too often to be tried further."""


class FieldProber:
    """Finds the routines of one image."""

    def __init__(self, host: Host, p: int, timeout: float) -> None:
        self._host, self._p, self._seconds = host, p, min(timeout, _SECONDS)
        self._crashes = 0
        self.routines: list[Routine] = []
        self.unrecognised: list[FieldName] = []

    def probe(self, name: FieldName, origin: str) -> None:
        """Add a function to `routines` or to `unrecognised`. Products must come first."""
        if self._is_of_another_prime(name):
            return
        self._crashes = 0
        try:
            routine = next(filter(self._is_confirmed, self._guesses(name, origin)), None)
        except _UncallableError:
            routine = None
        if routine:
            self.routines.append(routine)
        else:
            self.unrecognised.append(name)

    def _is_of_another_prime(self, name: FieldName) -> bool:
        """Tell whether it has the numbers in its name of products that are not this field's."""
        ours = {routine.name.sizes for routine in self.routines}
        others = {other.sizes for other in self.unrecognised if other.op in PRODUCTS} - ours
        return name.op not in PRODUCTS and bool(name.sizes) and name.sizes in others

    @property
    def _forms(self) -> list[_StoredForm]:
        products = (x for x in self.routines if x.name.op in PRODUCTS)
        return [*dict.fromkeys((routine.limbs.base, routine.shift) for routine in products)]

    def _guesses(self, name: FieldName, origin: str) -> Iterator[Routine]:
        """Yield F_p^2 before F_p, since the first half of a sum in F_p^2 is a sum in F_p."""
        for order, (base, shift) in self._orders_and_forms(name):
            layouts = base.quadratic() * (self._p % 4 == 3) + [base] * (not name.is_quadratic)
            for limbs in layouts:
                yield (routine := Routine(self._host, name, origin, self._p, order, limbs, shift))
                if name.half is not None and limbs.degree == 2:
                    yield replace(routine, half=name.half)

    def _orders_and_forms(self, name: FieldName) -> Iterator[tuple[str, _StoredForm]]:
        orders = [*ORDERS[ARITY[name.op]]]
        if self.routines and self.routines[0].order.endswith("c"):  # the library's habit first
            orders.sort(key=lambda order: not order.endswith("c"))
        if name.half is not None or (self._forms and name.op not in PRODUCTS):
            usual = usual_limbs(self._p)
            forms = self._forms or [(usual, 64 * usual.count)]
            yield from ((order, form) for order in orders for form in forms)
        elif name.op not in ("invert", "sqrt"):
            # A function may refuse operands above p, which a wrong radix gives it.
            likely = [limbs for limbs, _ in self._forms] or [usual_limbs(self._p)]
            for layouts in likely, [x for x in all_limbs(self._p) if x not in likely]:
                for order in orders:
                    yield from ((order, form) for form in self._search(name, order, layouts))

    @cached_property
    def _shifts(self) -> dict[int, int]:
        """The exponent e of each 2^-e. Of several, as for a Mersenne prime, it is the least."""
        p, shifts, power = self._p, dict[int, int](), 1
        for e in range(2 * p.bit_length() + 512):
            shifts.setdefault(power, e)
            power = (power + p * (power & 1)) >> 1
        return shifts

    def _search(
        self, name: FieldName, order: str, layouts: Sequence[Limbs]
    ) -> Iterator[_StoredForm]:
        """Try many layouts at once. Behind each operand are zeros, so it is in F_p^2 as well."""
        p, size = self._p, 2 * max(limbs.extent for limbs in layouts) + 128
        cases = self._samples(name.op, 1, 0)[-_GLANCES:]
        due = [int(over_integers(name.op, case)[0]) % p for case in cases]
        inverses = [pow(x, -1, p) if x else 0 for x in due]
        packed = (limbs.pack(a) for limbs in layouts for case in cases for a in case)
        records = b"".join(data.ljust(size, b"\0") for data in packed)
        sweep = self._host.sweep(name.symbol, order, size, records, self._seconds)
        results = self._survived(sweep)
        for limbs, at in zip(layouts, range(0, len(results), _GLANCES), strict=False):
            own = zip(results[at : at + _GLANCES], inverses, strict=False)
            shifts = [self._shifts.get(limbs.unpack(c)[0] * inverse % p) for c, inverse in own]
            for shift in {x for x in shifts if x is not None and shifts.count(x) > 1}:
                if name.op in PRODUCTS or shift == 0:
                    yield limbs, shift

    def _survived(self, sweep: Sweep) -> Sequence[bytes]:
        if sweep.incident:
            self._crashes += 1
            if sweep.incident.kind == TIMED_OUT or self._crashes > _MAX_CRASHES:
                raise _UncallableError
        return sweep.results

    def _samples(self, op: str, degree: int, shift: int) -> list[StoredOperands]:
        """Return random operands. The first are large, and half of the differences negative."""
        p, random = self._p, Random(f"probe {op} {degree}")

        def element(least: int) -> Components:
            return tuple(random.randrange(least, p) for _ in range(degree))

        count = _SAMPLES_OF_A_POWER if op in ("invert", "sqrt") else _SAMPLES
        elements = [element(p - 1 - (p >> 32) if k < 2 else 1) for k in range(count)]
        if op == "sqrt":
            unscaling = pow(2, -shift, p)
            return [[tuple(int(x) * unscaling % p for x in times(a, a))] for a in elements]
        return [[a, elements[k ^ 1]][: ARITY[op]] for k, a in enumerate(elements)]

    def _right_values(
        self, routine: Routine, cases: Sequence[StoredOperands]
    ) -> list[Components | None]:
        results = self._survived(routine.sweep(routine.pack(cases), self._seconds))
        return [routine.right_value(*pair) for pair in zip(cases, results, strict=False)]

    def _is_confirmed(self, routine: Routine) -> bool:
        """Take a function that is mostly right, and shows that it reduces modulo p.

        A sum that is never reduced must always be right: it may be the sum of another modulus.
        """
        op = routine.name.op
        cases = self._samples(op, routine.limbs.degree, routine.shift)
        if not any(self._right_values(routine, cases[-_GLANCES:])):
            return False
        values = self._right_values(routine, cases)
        right = [(case, c) for case, c in zip(cases, values, strict=False) if c]
        if op in ("add", "sub") and all(c == over_integers(op, case) for case, c in right):
            return len(right) == len(cases) and bool(self._forms)
        return 4 * len(right) >= 3 * len(cases)
