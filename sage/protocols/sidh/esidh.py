"""Extended SIDH, from the slides of Rodriguez-Henriquez (2019): side b has degree 3^e3 * 5^e5.

See Cervantes-Vazquez, Ochoa-Jimenez and Rodriguez-Henriquez, "eSIDH: the revenge of the SIDH" (IACR
ePrint 2020/021).
"""

from typing import Any, ClassVar, NamedTuple

from isokat.base.errors import InvalidKeyError
from isokat.base.integers import as_scalar
from isokat.base.randomness import Seed, Stream
from isokat.parameters.families.esidh import EsidhParameters
from isokat.protocols.sidh.scheme import SIDH


class CrtKey(NamedTuple):
    """The slides' private keys. (n3, n5), barred there, is the secret, and n35 is its CRT lift."""

    n3: int
    n5: int
    n35: int

    @property
    def secret(self) -> tuple[int, int]:
        """The key as `public_key` and `shared_secret` take it."""
        return self.n3, self.n5


class ESIDH(SIDH):
    """eSIDH on one parameter set. Side b's secret is (n3, n5), and `random_secret` is uniform.

    eSIDH is broken: it publishes torsion images, from which Castryck and Decru, Maino and
    Martindale, and Robert recovered SIDH secrets in 2022. Nothing here protects real secrets.

    From the received S and T, the "plain" agreement makes the kernels [5^e5](S + [n3]T) and
    [3^e3](S + [n5]T), side by side if `jobs` allows. The "crt" agreement makes one point
    K = S + [n35]T, and divides by [5^e5]K and then by the image of K. Without an `algorithm`, one
    thread takes "crt" and several take "plain".

    >>> plain, crt = ESIDH("esidh-toy", algorithm="plain"), ESIDH("esidh-toy", algorithm="crt")
    >>> A, B = plain.public_key("a", 5), plain.public_key("b", (7, 11))
    >>> plain.shared_secret("a", 5, B) == crt.shared_secret("b", (7, 11), A)
    True
    """

    _kind: ClassVar[type[EsidhParameters]] = EsidhParameters

    def crt_key(self, n3: Any, n5: Any) -> CrtKey:
        """Apply the slides' recipe to n3 in [1, 3^e3], prime to 5, and n5 in [1, 5^e5], prime to 3.

        The key is not (n3, n5). The recipe misses most keys, and favours some of the rest.

        >>> ESIDH("esidh-toy").crt_key(2, 2)
        CrtKey(n3=26, n5=3, n35=53)
        """
        N3, N5 = self.parameters.side("b").orders
        n3, n5 = as_scalar(n3, "n3", N3 * N5), as_scalar(n5, "n5", N3 * N5)
        if not (1 <= n3 <= N3 and n3 % 5 and 1 <= n5 <= N5 and n5 % 3):
            raise InvalidKeyError(
                "the recipe needs n3 in [1, 3^e3] prime to 5, and n5 in [1, 5^e5] prime to 3"
            )
        u, v = n3 * pow(n3, -1, N5), n5 * pow(n5, -1, N3)
        return CrtKey(u % N3, v % N5, u * v % (N3 * N5))

    def random_crt_key(self, seed: Seed | None = None) -> CrtKey:
        """Draw the recipe's inputs uniformly, and apply it."""
        N3, N5 = self.parameters.side("b").orders
        stream = Stream.seeded(seed, "esidh recipe")
        while True:
            n3, n5 = stream.between(1, N3), stream.between(1, N5)
            if n3 % 5 and n5 % 3:
                return self.crt_key(n3, n5)
