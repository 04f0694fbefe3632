"""Faults of CTIDH (C) and of dummy-free CSIDH (F)."""

import random
from math import isqrt, prod

from isokat.backends.line import prime_line
from isokat.protocols import CSIDH
from support.faulty import OnOurs


class Restricted(OnOurs):
    """A sound program that answers only requests for its algorithm."""

    algorithm = None

    def __init__(self, name):
        super().__init__(name)
        self.schedule = CSIDH(name, algorithm=self.algorithm).schedule
        self.primes, self.random = self.parameters.primes, random.Random(1)

    def action(self, A, exponents, algorithm=None):
        if algorithm != self.algorithm:
            raise NotImplementedError
        self.check_key(exponents)
        return self.walk(self.curve(A), exponents)

    def check_key(self, exponents):
        self.schedule.require_key(self.primes, exponents)

    def curve(self, A):
        return self.ours.require_valid(A)

    def step(self, A, ell, sign):
        return self.ours.action(A, [sign * (ell == other) for other in self.primes])


class Ctidh(Restricted):
    algorithm = "ctidh"

    def walk(self, A, exponents):
        e = dict(zip(self.primes, exponents, strict=True))
        for batch in self.schedule.batches(self.primes):
            for _ in range(batch.bound):
                ell = next((ell for ell in batch.primes if e[ell]), None)
                if ell is None:
                    A = self.dummy(A, batch)
                    continue
                sign = 1 if e[ell] > 0 else -1
                A, e[ell] = self.real(A, ell, sign, batch), e[ell] - sign
                if not self.ours.validate(A):
                    return A
        return A

    def dummy(self, A, batch):
        return A

    def real(self, A, ell, sign, batch):
        return self.step(A, ell, sign)

    def image(self, A, ell, sign, multiples):
        """Return the image curve by the products over these multiples of a kernel point."""
        p, line = self.p, prime_line(self.p, "native")
        on_side = (x for x in range(2, p) if line.is_square(sign * x * (x * x + A * x + 1) % p))
        K = next(filter(None, (line.ladder(A, (p + 1) // ell, x) for x in on_side)))
        xs = [x for i in multiples if (x := line.ladder(A, i, K)) is not None]
        a, d = (pow(A + 2 * s, ell, p) * pow(prod(x + s for x in xs), 8, p) for s in (1, -1))
        return 2 * (a + d) * pow(a - d, -1, p) % p


class C1(Ctidh):
    def check_key(self, exponents):
        pass


class C2(Ctidh):
    def check_key(self, exponents):
        ranges = self.schedule.keys.ranges
        if any(e not in r for e, r in zip(exponents, ranges, strict=True)):
            raise ValueError("out of bounds")


class C3(Ctidh):
    def real(self, A, ell, sign, batch):
        return self.image(A, ell, sign, range(1, min(ell // 2 + 1, batch.primes[-1] // 2) + 1))


class C4(Ctidh):
    def real(self, A, ell, sign, batch):
        hi = batch.primes[-1]
        b = isqrt(hi // 4)
        covered = 4 * b * (hi // (4 * b)) if batch.primes[0] > 89 else 0
        return self.image(A, ell, sign, [*range(1, covered, 2), *range(2, ell - covered, 2)])


class C5(Ctidh):
    def dummy(self, A, batch):
        return self.step(A, batch.primes[0], 1)


class C6(Ctidh):
    def real(self, A, ell, sign, batch):
        return self.step(A, ell, sign) if self.random.randrange(batch.primes[0]) else A


class DummyFree(Restricted):
    algorithm = "dummy-free"

    def walk(self, A, exponents):
        for ell, e, bound in zip(self.primes, exponents, self.schedule.bounds, strict=True):
            size, sign = abs(e), -1 if e < 0 else 1
            for _ in range(bound if A not in (2, self.p - 2) else 0):
                A = self.step(A, ell, sign)
                size, sign = (size - 1, sign) if size else (1, -sign)
        return A


class F1(DummyFree):
    def check_key(self, exponents):
        if any(abs(e) > m for e, m in zip(exponents, self.schedule.bounds, strict=True)):
            raise ValueError("out of bounds")


class F2(DummyFree):
    def check_key(self, exponents):
        if any((e - m) % 2 for e, m in zip(exponents, self.schedule.bounds, strict=True)):
            raise ValueError("wrong parity")


class F3(DummyFree):
    def curve(self, A):
        return A if A in (2, self.p - 2) and self.random.randrange(2) else super().curve(A)


class F4(DummyFree):
    def curve(self, A):
        return super().curve(A % self.p)
