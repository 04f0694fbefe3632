"""The signature's C functions, for `--library`."""

from functools import cached_property

from isokat.families.sike.library import names_the_prime
from isokat.kat.crosscheck.library.signatures import SignatureBinding
from isokat.kat.library.signatures import SignatureInterface, Sizes
from isokat.protocols.yoo.format import YooFormat


class YooInterface(SignatureInterface):
    """A public key is SIDH's, and the length of a signature depends on its challenge."""

    own_words = "yoo[a-z]*"

    @cached_property
    def sizes(self) -> Sizes:
        parameters = self.scheme.parameters
        longest = max(map(YooFormat(parameters).signature_bytes, (0, parameters.rounds)))
        return Sizes(6 * parameters.field_bytes, parameters.secret_bytes, longest, is_exact=False)

    def is_for_set(self, words: str) -> bool | None:
        return names_the_prime(words, self.scheme.parameters.p)


class YooBinding(SignatureBinding):
    interface = YooInterface
