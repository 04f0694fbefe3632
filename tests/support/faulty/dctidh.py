"""Faulty dCTIDH programs."""

from itertools import count

import gmpy2

from isokat.protocols.dctidh.backend import seeded_action
from isokat.protocols.dctidh.keys import DIRECTIONS, decode_public, encode_curve, encode_public
from support.faulty import OnOurs


class Sound(OnOurs):
    """The three operations, with no input `signs`. Each fault replaces one of the hooks."""

    signs = "stated"

    def __init__(self, name):
        super().__init__(name)
        self.loops = seeded_action(self.parameters, "native")
        self.slots = len(self.parameters.layout.slots)

    def _key(self, secret):
        exponents = self.ours.exponents(secret, signs=self.signs)
        return list(zip(self.parameters.odd_primes, exponents, strict=True))

    def _peer(self, public):
        return self.ours.require_valid(public)

    def _seed(self, A):
        return self.ours.least_seed(A)

    def _act(self, A, u, key):
        if A in (2, self.p - 2) or not self.loops.is_supersingular(A):
            return A
        return self.loops.act(A, u, key)

    def validate(self, public):
        try:
            self._peer(public)
        except ValueError:
            return False
        return True

    def public_key(self, secret):
        A = self._act(0, self.parameters.base_seed, self._key(secret))
        return encode_public(A, self._seed(A), self.parameters)

    def shared_secret(self, secret, public):
        key = self._key(secret)
        return encode_curve(self._act(*self._peer(public), key), self.parameters)


class D1(Sound):
    signs = "authors"


class D2(Sound):
    def _peer(self, public):
        length = self.parameters.curve_bytes
        stored = int.from_bytes(public[:length], "little") % self.p
        A, u = decode_public(stored.to_bytes(length, "little") + public[length:], self.parameters)
        if u < 2:
            raise ValueError("no seed")
        return A, u


class D3(Sound):
    """A step whose kernel point is infinity is skipped."""

    def _peer(self, public):
        A, u = decode_public(public, self.parameters)
        self.ours.least_seed(A)
        if u < 2:
            raise ValueError("no seed")
        return A, u

    def _act(self, A, u, key):
        xs = self.loops.points(A, u)

        def is_there(ell, sign):
            m = (self.p + 1) // ell
            return self.right("ladder", A=A, m=m, x=xs[sign < 0])["x"] is not None

        return super()._act(A, u, [step for step in key if is_there(*step)])


class D4(Sound):
    def _key(self, secret):
        return super()._key(secret[: 2 * self.slots] if len(secret) == 170 else secret)


class D5(Sound):
    def _key(self, secret):
        if len(secret) != 2 * self.slots:
            raise ValueError("wrong length")
        primes, pairs = self.parameters.primes, zip(secret, secret[self.slots :], strict=False)
        return [(primes[k % len(primes)], DIRECTIONS[d % 3]) for k, d in pairs]


class D6(Sound):
    def _key(self, secret):
        directions = secret[self.slots :].replace(b"\0", b"\1")
        return super()._key(secret[: self.slots] + directions)


class D7(Sound):
    def _key(self, secret):
        return [(ell, -sign) for ell, sign in super()._key(secret)]


class D8(Sound):
    def _seed(self, A):
        return next(u for u in count(super()._seed(A) + 1) if self.loops.is_good(A, u))


class D9(Sound):
    """Validation looks at T_+ alone."""

    def _peer(self, public):
        A, u = decode_public(public, self.parameters)
        self.ours.least_seed(A)
        x = self.right("seed_points", A=A, u=u)["plus"]
        for ell in self.parameters.primes:
            if self.right("ladder", A=A, m=(self.p + 1) // ell, x=x)["x"] is None:
                raise ValueError("bad seed")
        return A, u


class D10(Sound):
    def _peer(self, public):
        A, u = decode_public(public, self.parameters)
        on_surface = gmpy2.jacobi(A * A - 4, self.p) == 1
        return (A, u) if on_surface and self.loops.is_good(A, u) else super()._peer(public)

    def hello(self):
        return {"ops": ["validate"]}


class D11(Sound):
    def _peer(self, public):
        A, u = decode_public(public, self.parameters)
        return super()._peer(encode_public(A, u % 2**16, self.parameters))
