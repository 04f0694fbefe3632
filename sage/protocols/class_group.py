"""The class group of a CSIDH set, as a user meets it."""

from functools import cached_property, partial
from itertools import count
from math import lcm
from typing import Any

from isokat import _sage
from isokat.base.errors import InputError, InvalidKeyError, LimitError, RefusedError, brief
from isokat.base.files import PathLike
from isokat.base.integers import as_integer, as_scalar
from isokat.base.standing import Standing
from isokat.class_groups import forms, ideals
from isokat.class_groups.coverage import KeySpace
from isokat.class_groups.lattice import LatticeBasis, Row, combination, element_order, length
from isokat.class_groups.records import from_record, read_group, to_record, write_group
from isokat.class_groups.structure import Structure, structure
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import KeySet
from isokat.parameters.registry import SetLike, lookup
from isokat.parameters.schedule import MAX_STEPS_PER_PRIME, is_list
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.keys import listed_by_prime

MAX_EXPONENT_BITS = 8192


class ClassGroup:
    """The ideal classes that act on the curves of a CSIDH set.

    A class is given as exponents of any length, as a `BinaryQF` or PARI `Qfb`, as one of Sage's
    ideals of Q(sqrt(-p)), or as an integer n, which means `generator` to the power n. `form` and
    `equivalent` work at every size on all but the last. The rest needs the group's structure, which
    is known for csidh-512 and up to 128 bits.

    >>> group = ClassGroup("csidh-toy")
    >>> group.class_number, group.form([1, 0, 0])
    (27, 3*x^2 + 2*x*y + 140*y^2)
    >>> group.reduce([28, 0, 0]), group.act(0, 28)
    ((1, 0, 0), 158)
    """

    def __init__(self, parameters: SetLike, *, backend: str = "native") -> None:
        self.parameters = lookup(parameters, CsidhParameters)
        self.discriminant = forms.discriminant(self.parameters)
        self._csidh = CSIDH(self.parameters, backend=backend)

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild = partial(type(self), backend=self._csidh.backend)
        record = to_record(self._structure) if "_structure" in vars(self) else None
        return rebuild, (self.parameters,), record

    def __setstate__(self, record: dict[str, Any]) -> None:
        self._structure = from_record(record, self.discriminant, self.parameters.primes)

    def save(self, path: PathLike) -> None:
        """Write the set and the group's structure as JSON, computing it if that is still to do."""
        write_group(path, self.parameters, to_record(self._structure))

    @classmethod
    def load(cls, path: PathLike, *, backend: str = "native") -> "ClassGroup":
        """Read a saved group, and test it. Only a form's exponents make PARI compute it again."""
        parameters, record = read_group(path)
        group = cls(parameters, backend=backend)
        group.__setstate__(record)
        return group

    def __repr__(self) -> str:
        return f"ClassGroup({self.parameters.name!r})"

    @cached_property
    def _structure(self) -> Structure:
        return structure(self.discriminant, self.parameters.primes)

    @property
    def class_number(self) -> int:
        """The order h of the whole group; see `standing`."""
        return self._structure.class_number

    @property
    def invariants(self) -> Row:
        """The orders of the cyclic factors, each a multiple of the next."""
        return self._structure.invariants

    @property
    def standing(self) -> Standing:
        """Of h: proved up to 32 bits, then conditional on GRH, and probable for csidh-512."""
        return self._structure.standing

    @property
    def generated_order(self) -> int:
        """The order of the subgroup that the set's ideals generate, which is usually h."""
        return self._structure.relations.determinant

    @property
    def relations(self) -> LatticeBasis:
        """A reduced basis of the exponent vectors that act trivially."""
        return self._structure.relations.basis

    @cached_property
    def period(self) -> int:
        """The order of `generator`, modulo which integers count: h, if the group is cyclic."""
        return lcm(*(element_order(log, self.invariants) for log in self._structure.logarithms))

    @cached_property
    def generator(self) -> Row:
        """The class that the integer 1 stands for: the first ideal of the largest possible order.

        If there is none, the ideals are multiplied in, each to the least power that makes the order
        largest. Where the group is not cyclic, its powers are only a part of it.
        """
        n = len(self.parameters.primes)
        orders = [element_order(log, self.invariants) for log in self._structure.logarithms]
        if self.period in orders:
            return tuple(int(i == orders.index(self.period)) for i in range(n))
        found = (0,) * n
        for i in range(n):
            candidates = ((*found[:i], e, *found[i + 1 :]) for e in count())
            found = next(key for key in candidates if self._order(key) == lcm(*orders[: i + 1]))
        return found

    def form(self, element: Any) -> Any:
        """Return the reduced `BinaryQF` of a class."""
        return _sage.BinaryQF(forms.coefficients(self._form(element)))

    def equivalent(self, first: Any, second: Any) -> bool:
        """Tell whether two keys or classes act alike. The answer is proved, at every size."""
        return bool(self._form(first) == self._form(second))

    def reduce(self, element: Any) -> Row:
        """Return short exponents of the same class: never more isogenies than were given."""
        exponents = self._exponents(element)
        return min(self._structure.relations.remainder(exponents), exponents, key=length)

    def logarithm(self, element: Any) -> int:
        """Return the integer in [0, period) that stands for a class."""
        base, target = map(self._coordinates, (self.generator, self._exponents(element)))
        found = combination([base], self.invariants, target)
        if found is None:
            raise RefusedError("the class is no power of the generator: the group is not cyclic")
        return found[0] % self.period

    def act(self, curve: Any, element: Any) -> int:
        """Apply a class to a valid curve by way of `reduce`, and return the image's A."""
        return self._csidh.action(curve, self.reduce(element))

    def key_space(self, bounds: Any = None) -> KeySpace:
        """Compare the set's keys with the class number, or those within other `bounds`.

        Give an entry for each prime: m for -m <= e <= m, or a range, as in `CSIDH.key_space`. One
        number stands for all.
        """
        if bounds is None:
            return KeySpace(self.parameters, self.parameters.keys)
        if not hasattr(bounds, "__len__"):
            bounds = [bounds] * len(self.parameters.primes)
        ranges = [_read_range(entry) for entry in self._per_prime(bounds, "bound")]
        return KeySpace(self.parameters, KeySet(ranges, ()))

    def _form(self, element: Any) -> forms.Form:
        if forms.is_form(element):
            return forms.read_form(element, self.discriminant)
        if ideals.is_ideal(element):
            return ideals.read_ideal(element, self.discriminant).qfbred()
        exponents = self._exponents(element)
        if any(e.bit_length() > MAX_EXPONENT_BITS for e in exponents):
            raise LimitError(f"an exponent has more than the limit of {MAX_EXPONENT_BITS} bits")
        return forms.key_form(self.discriminant, self.parameters.primes, exponents)

    def _exponents(self, element: Any) -> Row:
        if forms.is_form(element):
            return self._factor(forms.read_form(element, self.discriminant))
        if ideals.is_ideal(element):
            form = ideals.read_ideal(element, self.discriminant)
            return ideals.exponents(form, self.parameters.primes) or self._factor(form.qfbred())
        if hasattr(element, "__len__"):
            listed = self._per_prime(listed_by_prime(element, self.parameters.primes), "exponent")
            return tuple(as_scalar(e, "each exponent") for e in listed)
        if hasattr(element, "modulus") and element.modulus() % self.period:
            raise InputError("the residue's modulus is not a multiple of the generator's order")
        n = as_integer(element, "a class that is neither exponents nor a form")
        return tuple(n % self.period * e for e in self.generator)

    def _per_prime(self, values: Any, what: str) -> list[Any]:
        n = len(self.parameters.primes)
        if not is_list(values):
            raise InputError(f"expected a list of {n} {what}s, not {brief(values)}")
        if len(values) != n:
            raise InvalidKeyError(
                f"wrong length: {len(values)} {what}s, but {self.parameters.name} has {n} primes"
            )
        return list(values)

    def _coordinates(self, exponents: Row) -> Row:
        pairs = list(zip(exponents, self._structure.logarithms, strict=True))
        return tuple(sum(e * log[i] for e, log in pairs) % d for i, d in enumerate(self.invariants))

    def _order(self, exponents: Row) -> int:
        return element_order(self._coordinates(exponents), self.invariants)

    def _factor(self, form: forms.Form) -> Row:
        known: Any = self._structure
        if known.coordinates is None:
            known = structure(self.discriminant, self.parameters.primes)
        found = combination(known.logarithms, known.invariants, known.coordinates(form))
        if found is None:
            raise RefusedError(
                f"the class is no product of the ideals of {self.parameters.name}, which generate "
                f"a subgroup of index {self.class_number // self.generated_order}"
            )
        return found


def _read_range(entry: Any) -> range:
    if isinstance(entry, range):
        allowed = entry
    else:
        bound = as_integer(entry, "each bound")
        allowed = range(-bound, bound + 1)
    most = MAX_STEPS_PER_PRIME
    if not (allowed.step == 1 and -most <= allowed.start < allowed.stop <= most + 1):
        raise InputError(f"a bound lies between 0 and {most}, or is a range of step 1 within it")
    return allowed
