"""The secrets of the eSIDH authors' code, whose odd scalars act as two's complement."""

from isokat.families.sidh.encodings import ScalarFormat, SidhEncoding, masked
from isokat.parameters.families.sidh import SidhParameters


def encodings(parameters: SidhParameters) -> list[SidhEncoding]:
    """Return the authors' format: n3 and n5 each take the 64-bit words that the longer needs."""
    orders = parameters.side("b").orders
    length = 8 * ((max(orders).bit_length() + 63) // 64)
    odd = [ScalarFormat(order, order.bit_length(), length, is_signed=True) for order in orders]
    sides = [[masked(parameters.side("a").order)], odd]
    return [SidhEncoding("esidh-authors", "the eSIDH authors' code", parameters, sides)]
