"""The signature behind NIST's interface, for `crosscheck --library`."""

import re

from isokat.kat.crosscheck.library.signatures import Lengths, SignatureBinding


class YooBinding(SignatureBinding):
    """A public key is SIDH's, and the length of a signature depends on its challenge."""

    @property
    def lengths(self) -> Lengths:
        return Lengths(6 * self.scheme.parameters.field_bytes, None)

    def is_for_set(self, stem: str) -> bool | None:
        sizes = re.findall(r"(?<!\d)(?:434|503|610|751|964)(?!\d)", stem)
        return str(self.scheme.parameters.p.bit_length()) in sizes if sizes else None
