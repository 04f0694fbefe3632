"""The signature of Yoo, Azarderakhsh, Jalali, Jao and Soukharev. It is broken: see `Yoo`."""

from isokat.protocols.yoo.identification import Identification
from isokat.protocols.yoo.signature import Yoo

__all__ = ["Identification", "Yoo"]
