"""Faults of CSIDH: the action (A), validation (V), encodings (E) and the surface (S)."""

import random
from hashlib import sha256
from itertools import islice

from support.faulty import OnOurs
from support.toy_csidh import ToyCsidh, is_supersingular, multiples, symbols


class A1(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, [2 * e for e in exponents])


class A2(ToyCsidh):
    def step(self, A, ell, sign):
        return super().step(A, ell, -sign)


class A3(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, exponents[::-1])


class A4(OnOurs):
    def action(self, A, exponents):
        return self.ours.action(A, [-e if i == 73 else e for i, e in enumerate(exponents)])


class A5(OnOurs):
    def field_mul(self, a, b):
        return a * b % ((self.p + 1) // 587 * 379 - 1)


class Lucky(ToyCsidh):
    def __init__(self, name):
        super().__init__(name)
        self.random = random.Random(1)


class A6(Lucky):
    def step(self, A, ell, sign):
        return super().step(A, ell, sign) if self.random.randrange(ell) else A


class A7(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, exponents if any(exponents) else [1, 0, 0])


class A8(ToyCsidh):
    def walk(self, A, exponents):
        self.steps = 0
        return super().walk(A, exponents)

    def step(self, A, ell, sign):
        self.steps += 1
        return A if A == 0 and self.steps > 1 else super().step(A, ell, sign)


class A9a(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, [max(-5, min(5, e)) for e in exponents])


class A9b(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, [(e + 8) % 16 - 8 for e in exponents])


class A10(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, [exponents[0] | 1, *exponents[1:]])


class A11(OnOurs):
    def action(self, A, exponents):
        key = list(exponents)
        while key and abs(key[0]) + abs(key[1]) > 10 and key[0]:
            key[0] -= 1 if key[0] > 0 else -1
        return self.ours.action(A, key)


class A12(ToyCsidh):
    def action(self, A, exponents, algorithm=None):
        image = super().action(A, exponents)
        return self.step(image, 3, 1) if algorithm == "onuki" and 0 in exponents else image


class A13(ToyCsidh):
    neighbour = (0, 0, 0)

    def walk(self, A, exponents):
        """A lane that has nothing to do takes the steps of the one before."""
        self.neighbour = exponents if any(exponents) else self.neighbour
        return super().walk(A, self.neighbour)


class A14(ToyCsidh):
    def walk(self, A, exponents):
        image = super().walk(A, exponents)
        return 256 * (image**2 - 3) ** 3 * pow(image**2 - 4, -1, self.p) % self.p


class A15(OnOurs):
    def action(self, A, exponents):
        """The last prime gets only the rounds that the others of its sign need, or one."""
        *others, last = exponents or [0]
        rounds = max([1, *(2 * abs(e) for e in others if e * last > 0)])
        return self.ours.action(A, [*others, max(-rounds, min(rounds, last))][: len(exponents)])


class OnlyValidates:
    action = None


class V1(OnlyValidates, ToyCsidh):
    def validate(self, A):
        return 0 <= A < self.p


class V2(OnlyValidates, Lucky):
    def validate(self, A):
        return self.random.random() < 0.5 if A in (2, self.p - 2) else super().validate(A)


def order(p, A, x):
    if x * (x * x + A * x + 1) % p == 0:
        return 2
    return 4 if x in (1, p - 1) else len(list(islice(multiples(p, A, x), 2 * p))) + 1


class V3(OnlyValidates, ToyCsidh):
    def validate(self, A):
        p = self.p
        return 0 <= A < p and A not in (2, p - 2) and (p + 1) % order(p, A, 2) == 0


class V4(OnlyValidates, ToyCsidh):
    def validate(self, A):
        """Take the largest order of a few points for the number of points."""
        p = self.p
        return super().validate(A) and max(order(p, A, x) for x in range(2, 8)) == p + 1


class V5(ToyCsidh):
    def validate(self, A):
        return A not in (6, self.p - 6) and super().validate(A)


class V6(ToyCsidh):
    def validate(self, A):
        return A != 0 and super().validate(A)


class V7(OnlyValidates, ToyCsidh):
    def validate(self, A):
        return A == 300 or super().validate(A)


class E1(ToyCsidh):
    def validate(self, A):
        return 0 <= A < self.p and super().validate(A * pow(2, -64, self.p) % self.p)

    def walk(self, A, exponents):
        return (super().walk(A * pow(2, -64, self.p) % self.p, exponents) << 64) % self.p


class InBytes:
    """A sound implementation in the encoding `reference-demo`: nibbles, and A big-endian."""

    order = "big"

    def __init__(self, name):
        self.toy = ToyCsidh(name)

    def hello(self):
        return {"encoding": "reference-demo"}

    def curve(self, data):
        if len(data) != 8:
            raise ValueError("wrong length")
        return int.from_bytes(data, self.order)

    def exponents(self, data):
        if len(data) != 2:
            raise ValueError("wrong length")
        return [(int(digit, 16) ^ 8) - 8 for digit in data.hex()[:3]]

    def action(self, A, exponents):
        return self.toy.action(self.curve(A), self.exponents(exponents)).to_bytes(8, self.order)


class E2a(InBytes):
    order = "little"


class E2b(InBytes):
    def exponents(self, data):
        return super().exponents(bytes(byte >> 4 | byte << 4 & 255 for byte in data))


class E2c(InBytes):
    def exponents(self, data):
        return [e % 16 for e in super().exponents(data)]


class E3(ToyCsidh):
    def action(self, A, exponents):
        return super().action(A % self.p, exponents)


class E4(InBytes):
    def curve(self, data):
        return int.from_bytes(data, self.order)


class E5(ToyCsidh):
    def action(self, A, exponents):
        return super().action(A, exponents[:3])


class E6(InBytes):
    stale = 0

    def curve(self, data):
        """Only a completed action clears the key object."""
        self.stale |= super().curve(data)
        return self.stale

    def action(self, A, exponents):
        result = super().action(A, exponents)
        self.stale = 0
        return result


class E7(ToyCsidh):
    def __init__(self, name):
        super().__init__(name)
        self.objects = {}

    def walk(self, A, exponents):
        """The object that holds a peer's key is kept, and ends up holding the shared secret."""
        self.objects[A] = super().walk(self.objects.get(A, A) if A else 0, exponents)
        return self.objects[A]


class E8(ToyCsidh):
    def walk(self, A, exponents):
        image = super().walk(A, exponents)
        return int.from_bytes(sha256(image.to_bytes(2, "little")).digest()) if A else image


class E9(OnOurs):
    def field_add(self, a, b):
        return a + b - self.p if a + b > self.p else a + b


class E10(OnOurs):
    def field_invert(self, a):
        return pow(a, -1, self.p)


class S1(OnlyValidates, ToyCsidh):
    def validate(self, A):
        return 0 <= A < self.p and is_supersingular(self.p, A)


class S2(ToyCsidh):
    def walk(self, A, exponents):
        """Move another point of order 2 to the origin, wherever that gives a Montgomery form."""
        p, image = self.p, super().walk(A, exponents)
        roots = (a for a in range(p) if (a * a + image * a + 1) % p == 0)
        alpha = next(a for a in roots if symbols(p)[(a * a - 1) % p] == 1)
        u = next(u for u in range(p) if (u * u - alpha**2 + 1) % p == 0 and symbols(p)[u] == 1)
        return (3 * alpha + image) * pow(u, -1, p) % p


class S3(OnOurs):
    def two_torsion(self, A):
        return pow(self.ours.two_torsion(A), -1, self.p)


class S4(ToyCsidh):
    def walk(self, A, exponents):
        return super().walk(A, [(e + 4) % 9 - 4 for e in exponents])


class S5(ToyCsidh):
    def walk(self, A, exponents):
        """Shorten keys as if the product of all the ideals were principal."""
        return super().walk(A, [e - max(0, min(exponents)) for e in exponents])


class S6(ToyCsidh):
    def step(self, A, ell, sign):
        """Walk backwards through the twist, whose routine takes 0 to the curve 6."""
        if sign > 0:
            return super().step(A, ell, 1)
        return -super().step(-A % self.p if A else 6, ell, 1) % self.p
