"""How the keys of a CTIDH set cover the class group."""

from collections import Counter
from functools import cached_property
from itertools import product

from isokat.class_groups import forms
from isokat.class_groups.coverage import KeySpace
from isokat.parameters.families.csidh import CsidhParameters


class BatchCoverage(KeySpace):
    """The set's own keys, whose exponents are also bounded batch by batch."""

    def __init__(self, parameters: CsidhParameters) -> None:
        super().__init__(parameters, parameters.keys.ranges)
        self.size = parameters.keys.size()

    @cached_property
    def _counts(self) -> dict[forms.Form, int]:
        """List the keys: only the toy set has few enough classes to be asked."""
        keys = (key for key in product(*self.ranges) if key in self._parameters.keys)
        return Counter(forms.key_form(self._D, self._parameters.primes, key) for key in keys)
