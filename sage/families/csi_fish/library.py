"""The signature behind NIST's interface, for `crosscheck --library`."""

from isokat.fields.encoding import byte_length
from isokat.kat.crosscheck.library.signatures import Lengths, SignatureBinding
from isokat.protocols.csi_fish_format import NODE_BYTES, SEED_BYTES


class CsiFishBinding(SignatureBinding):
    """A key is its curves, or a root and K. The length of a signature is left open."""

    @property
    def lengths(self) -> Lengths:
        parameters = self.scheme.parameters
        curves = parameters.curves * byte_length(parameters.p)
        return Lengths(NODE_BYTES + SEED_BYTES if parameters.is_merkle else curves, None)
