"""CSI-FiSh's C functions, for `--library`: NIST's, or the authors' csifish_sign and its like."""

from collections.abc import Iterator
from functools import cached_property

from isokat.kat.crosscheck.library.signatures import SignatureBinding
from isokat.kat.library.calling import Convention, Success
from isokat.kat.library.interface import Bound
from isokat.kat.library.signatures import SignatureInterface, Sizes
from isokat.protocols.csi_fish_format import DIGEST_BYTES, NODE_BYTES, SEED_BYTES, Format

_AUTHORS = {
    "csifish_keygen": Convention("pk sk", Success.VOID),
    "csifish_sign": Convention("sk m mlen sig siglen", Success.VOID),
    "csifish_verify": Convention("pk m mlen sig siglen", Success.ONE),
}


class CsiFishInterface(SignatureInterface):
    """A key is its curves, or a root and K. A Merkle signature opens at most d nodes a round."""

    own_words = "(csi_?)?fish"

    @cached_property
    def sizes(self) -> Sizes:
        parameters = self.scheme.parameters
        form, t = Format(parameters, self.scheme.class_number), parameters.t
        responses = t * form.response_bytes
        if not parameters.is_merkle:
            public = parameters.curves * form.curve_bytes
            return Sizes(public, SEED_BYTES, DIGEST_BYTES + responses, is_exact=True)
        secret = 2 * SEED_BYTES + (2 * parameters.curves - 1) * NODE_BYTES
        longest = t * form.curve_bytes + responses + t * parameters.d * NODE_BYTES
        return Sizes(NODE_BYTES + SEED_BYTES, secret, longest, is_exact=False)

    def is_for_set(self, words: str) -> bool | None:
        variant = "simple" if self.scheme.parameters.is_merkle else "merkle"
        return False if variant in words else None

    def conventions(self, role: str, words: str, bound: Bound) -> Iterator[Convention]:
        yield from (convention for name, convention in _AUTHORS.items() if words.endswith(name))
        yield from super().conventions(role, words, bound)


class CsiFishBinding(SignatureBinding):
    interface = CsiFishInterface
