"""CSI-FiSh's C functions, for `--library`: NIST's, or the authors' csifish_sign and its like."""

import re
from collections.abc import Iterator
from functools import cached_property
from operator import eq

from isokat.kat.crosscheck.library.signatures import SignatureBinding
from isokat.kat.library.calling import Convention, Success
from isokat.kat.library.interface import Bound
from isokat.kat.library.signatures import SignatureInterface, Sizes
from isokat.protocols.csi_fish.format import DIGEST_BYTES, NODE_BYTES, SEED_BYTES, CsiFishFormat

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
        form, t = CsiFishFormat(parameters, self.scheme.class_number), parameters.t
        responses = t * form.response_bytes
        if not parameters.is_merkle:
            public = parameters.curves * form.curve_bytes
            return Sizes(public, SEED_BYTES, DIGEST_BYTES + responses, is_exact=True)
        secret = 2 * SEED_BYTES + (2 * parameters.curves - 1) * NODE_BYTES
        longest = t * form.curve_bytes + responses + t * parameters.d * NODE_BYTES
        return Sizes(NODE_BYTES + SEED_BYTES, secret, longest, is_exact=False)

    def is_for_set(self, words: str) -> bool | None:
        """A name may state the variant, and after it the number of curves."""
        parameters = self.scheme.parameters
        if not (named := re.search(r"(simple|merkle)(?:[_-]?(\d+))?", words)):
            return None
        if named[1] != parameters.variant:
            return False
        return int(named[2]) == parameters.curves if named[2] else None

    def conventions(self, role: str, words: str, bound: Bound) -> Iterator[Convention]:
        yield from (convention for name, convention in _AUTHORS.items() if words.endswith(name))
        yield from super().conventions(role, words, bound)


class CsiFishBinding(SignatureBinding):
    """A signature meets only a few of a key's curves, so the others are compared with ours."""

    interface = CsiFishInterface

    def flaw_of_keys(self, public: bytes, secret: bytes) -> str | None:
        """Keys that are mostly ours must be wholly ours. Others may have a format of their own."""
        drawn = SEED_BYTES * (1 + self.scheme.parameters.is_merkle)
        if len(secret) < drawn:
            return None
        our_secret, our_public = self.scheme.keygen(secret[:drawn])
        ours, theirs = our_public + our_secret[drawn:], public + secret[drawn : len(our_secret)]
        if ours != theirs and 3 * sum(map(eq, ours, theirs)) > 2 * len(ours):
            return "a part of its keys is not what follows from their seed"
        return None
