"""How a key space covers the class group: Onuki et al. (2019), section 5.4."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import log2, prod
from typing import Any

from isokat import _sage
from isokat.base.errors import LimitError
from isokat.base.tables import Table, Tabular
from isokat.class_groups import forms
from isokat.class_groups.lattice import element_order
from isokat.class_groups.structure import Structure, is_known, structure
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.key_spaces import KeySet

MAX_ENUMERATED_CLASSES = 2**16


class KeySpace(Tabular):
    """A set of keys against the class number h. See `ClassGroup.key_space`."""

    def __init__(self, parameters: CsidhParameters, keys: KeySet) -> None:
        self._parameters, self._keys, self._D = parameters, keys, forms.discriminant(parameters)

    @property
    def size(self) -> int:
        """The number of keys."""
        return self._keys.size()

    @property
    def is_estimate(self) -> bool:
        """Whether the group is not known."""
        return not is_known(self._D)

    @property
    def _structure(self) -> Structure:
        return structure(self._D, self._parameters.primes)

    @cached_property
    def class_number(self) -> int:
        """h, or where `is_estimate` is true the value of a truncated Euler product."""
        if self.is_estimate:
            return forms.estimate_class_number(self._D)
        return self._structure.class_number

    @property
    def reach(self) -> Fraction:
        """An upper bound on the share of the classes that the keys reach."""
        generated = self.class_number if self.is_estimate else self._structure.relations.determinant
        return Fraction(min(self.size, generated), self.class_number)

    @property
    def generator_share(self) -> Fraction:
        """phi(N) / N for the largest cyclic subgroup, which the paper takes to be at least 1/2."""
        shares = (Fraction(q - 1, q) for q in self._structure.class_number_primes)
        return prod(shares, start=Fraction(1))

    @property
    def generating_primes(self) -> tuple[int, ...]:
        """The primes whose ideal generates the whole group alone."""
        known = self._structure
        pairs = zip(self._parameters.primes, known.logarithms, strict=True)
        h = known.class_number
        return tuple(ell for ell, log in pairs if element_order(log, known.invariants) == h)

    def distribution(self) -> dict[Any, int]:
        """Return the exact number of keys in each class that some key reaches, by `BinaryQF`."""
        if not self._is_small():
            raise LimitError(
                f"the distribution is limited to class numbers up to {MAX_ENUMERATED_CLASSES}"
            )
        return {_sage.BinaryQF(forms.coefficients(form)): n for form, n in self._counts.items()}

    def _is_small(self) -> bool:
        # No class number above 2^40 is small, so PARI need not be asked.
        return self._parameters.p < 2**40 and self.class_number <= MAX_ENUMERATED_CLASSES

    @cached_property
    def _counts(self) -> dict[forms.Form, int]:
        """Convolve one prime at a time, sliding a window along each cycle of its ideal."""
        if self._keys.batches:  # only CTIDH's toy set has so few classes, and its keys are listed
            keys = filter(self._keys.__contains__, product(*self._keys.ranges))
            return Counter(forms.key_form(self._D, self._parameters.primes, key) for key in keys)
        counts = {forms.principal_form(self._D): 1}
        for ell, allowed in zip(self._parameters.primes, self._keys.ranges, strict=True):
            ideal, before, counts = forms.ideal_form(self._D, ell), counts, {}
            while before:
                cycle = [next(iter(before))]
                while (following := cycle[-1] * ideal) != cycle[0]:
                    cycle.append(following)
                weights, n = [before.pop(form, 0) for form in cycle], len(cycle)
                window = sum(weights[-e % n] for e in allowed)
                for i, form in enumerate(cycle):
                    if window:
                        counts[form] = window
                    window += weights[(i + 1 - allowed[0]) % n] - weights[(i - allowed[-1]) % n]
        return counts

    def summary(self) -> str:
        """Return the comparison in one sentence."""
        about, basis = ("about ", " (by the Euler product)") if self.is_estimate else ("", "")
        if self._is_small():
            sizes = self._counts.values()
            each = " to ".join(map(str, sorted({min(sizes), max(sizes)})))
            return (
                f"{self.size} keys reach {len(sizes)} of the {self.class_number} classes, "
                f"with {each} in each"
            )
        exponent = log2(self.reach.numerator) - log2(self.reach.denominator)
        share = f"{float(self.reach):.1%}" if exponent > -7 else f"2^{exponent:.1f}"
        return (
            f"2^{log2(self.size):.2f} keys reach at most {share} of {about}"
            f"2^{log2(self.class_number):.2f} classes{basis}"
        )

    def tables(self) -> Sequence[Table]:
        h = f"2^{log2(self.class_number):.2f}"
        standing = "estimated" if self.is_estimate else self._structure.standing
        rows = [
            ("keys", f"2^{log2(self.size):.2f}"),
            ("sqrt(p)", f"2^{log2(self._parameters.p) / 2:.2f}"),
            ("class number", f"{h} ({standing})"),
        ]
        if not self.is_estimate:
            generating = f"{len(self.generating_primes)} of {len(self._parameters.primes)}"
            rows += [
                ("phi(N) / N", f"{float(self.generator_share):.4f}"),
                ("ideals that generate", generating),
            ]
        title = f"Key space of {self._parameters.name}"
        return [Table(title, ("quantity", "value"), rows, [self.summary()])]
