"""Drawing operands at which a rare carry is set.

Such a carry depends on the words of an element as a program stores it, which is usually x R mod p.
So a `OperandRecipe` builds stored values. Below, W = 2^w is the radix, and p has L bits.

The stored vectors are draws of this recipe, recorded by their indices. A change here changes them.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import gmpy2

Components = tuple[int, ...]
"""An element of F_p as one integer, or of F_p^2 as two."""

_Factors = tuple[int, int]

ARITY: Mapping[str, int] = {"add": 2, "sub": 2, "mul": 2, "square": 1, "invert": 1, "sqrt": 1}

_SUMS = {"words": 1, "result": 2}
SHARES: Mapping[tuple[str, int], Mapping[str, int]] = {
    ("add", 1): _SUMS,
    ("sub", 1): _SUMS,
    ("mul", 1): {"words": 3, "window": 3, "result": 2, "product": 1, "row": 3, "cancel": 9},
    ("square", 1): {"words": 2, "window": 3, "result": 2, "product": 1, "row": 3, "cancel": 2},
    ("add", 2): _SUMS,
    ("sub", 2): _SUMS,
    ("mul", 2): {
        "words": 4,
        "window": 4,
        "result": 1,
        "product": 1,
        "row": 2,
        "cancel": 4,
        "twins": 6,
    },
    ("square", 2): {"words": 4, "window": 3, "result": 1, "cancel": 2, "twins": 2},
}
"""By operation and degree, the share of each family of operands, out of 40 for a whole field."""

_CHEAP_ROOT_BITS = 520


class Storage(NamedTuple):
    """An element x is stored as x 2^shift mod p, in `words` words of `width` bits."""

    width: int
    words: int
    shift: int

    @classmethod
    def usual(cls, p: int, width: int, is_scaled: bool = True) -> "Storage":
        """Return the fewest whole words, in Montgomery's form or not."""
        words = -(-p.bit_length() // width)
        return cls(width, words, width * words * is_scaled)


def is_mersenne(p: int) -> bool:
    """Tell whether p + 1 is a power of 2, so that programs have no use for Montgomery's form."""
    return p & (p + 1) == 0


def likely_storage(p: int, random: Random) -> Storage:
    """Draw a form in which an unknown program may store its elements."""
    chance, is_scaled = random.random(), not is_mersenne(p)
    if chance < 0.9:
        return Storage.usual(p, 64 if chance < 0.7 else 32, is_scaled)
    return Storage.usual(p, 64, not is_scaled)


@cache
def _word_tables(width: int) -> list[list[int]]:
    """Return tables of 256 words, in which -1 stands for a random one. Each is one style."""
    W, H = 2**width, 2 ** (width - 1)
    special, tables = [0, 1, 2, H - 1, H, H + 1, W - 2, W - 1], []
    for noise in 0, 0, 64, 128:
        for fill_rate in 0, 0.5, 0.85:
            fill = 8 * round(fill_rate * (256 - noise) / 8)
            for fillers in [0, 0], [W - 1, W - 1], [0, W - 1]:
                rest = special * ((256 - noise - fill) // 8)
                tables.append([-1] * noise + fillers * (fill // 2) + rest)
    return tables


@cache
def _minus_inverse(p: int, bits: int) -> int:
    return pow(-p, -1, 1 << bits)


@cache
def _families(op: str, degree: int) -> list[str]:
    return [family for family, share in SHARES[op, degree].items() for _ in range(share)]


class OperandRecipe:
    """Draws stored operands, in [0, p), for a prime that is 3 mod 4.

    It takes only `random()` and `getrandbits` from its generator, which no Python has changed.
    """

    def __init__(self, p: int, storage: Storage, random: Random) -> None:
        self.p, self.L = p, p.bit_length()
        self.w, self.n, self.shift = storage
        self._chance, self._bits = random.random, random.getrandbits
        self._tables, self._modulus = _word_tables(self.w), gmpy2.mpz(p)

    def draw(self, op: str, degree: int) -> tuple[str, Sequence[Components]]:
        """Return a family's name and its operands. Those of a root are squares, and not 0."""
        if op in ("invert", "sqrt"):  # whose first step is a squaring
            while True:
                family, [a] = self.draw("square", degree)
                norm = a[0] << self.shift if degree == 1 else a[0] ** 2 + a[1] ** 2
                if any(a) and (op == "invert" or gmpy2.jacobi(norm, self._modulus) == 1):
                    return family, [a]
        families = _families(op, degree)
        family = families[self._below(len(families))]
        if op in ("add", "sub"):
            return family, [*zip(*(self._terms(op, family) for _ in range(degree)), strict=True)]
        if degree == 2:
            return family, self._pairs(op, family)
        if op == "square":
            return family, [(self._squared(family),)]
        return family, [(x,) for x in self._factors(family)]

    # Single values

    def _below(self, bound: int) -> int:
        return int(self._chance() * bound)

    def _signed(self, x: int) -> int:
        return x if self._bits(1) else -x % self.p

    def _words(self, count: int) -> int:
        """Return edge words in one style."""
        table, w, bits, x = self._tables[self._below(len(self._tables))], self.w, self._bits, 0
        for code in bits(8 * count).to_bytes(count, "little"):
            word = table[code]
            x = x << w | (word if word >= 0 else bits(w))
        return x

    def _fit(self, x: int) -> int:
        """Keep L bits, and clear the top one if they are p or more."""
        x &= (1 << self.L) - 1
        return x if x < self.p else x ^ (1 << self.L - 1)

    def _edge(self) -> int:
        return self._fit(self._words(self.n))

    def _shifted(self, count: int) -> int:
        return self._fit(self._words(count) << self.w * self._below(self.n))

    def _any(self) -> int:
        x = self._bits(self.L + 32) % self.p if self._chance() < 0.4 else self._edge()
        return x or 1

    def _target(self) -> int:
        chance = self._chance()
        if chance < 0.15:  # for a result that is kept below 2p, or is yet to be reduced
            return self._words(self.n) % (2 << self.L) % self.p
        count = self.n if chance < 0.5 else 1 + self._below(self.n)
        t = self._fit(self._words(count) if chance < 0.75 else self._below(3))
        return -t % self.p if self._chance() < 1 / 3 else t

    def _quotient(self, x: int, y: int) -> int:
        return int(gmpy2.invert(y % self.p or 1, self._modulus) * x % self._modulus)

    # The families of a product

    def _factors(self, family: str) -> _Factors:
        draw: Callable[[], _Factors] = getattr(self, f"_by_{family}")
        a, b = draw()
        return (a, b) if self._bits(1) else (b, a)

    def _by_words(self) -> _Factors:
        return self._edge(), self._edge()

    def _by_window(self) -> _Factors:
        """Low words of zero keep the reduction's first rows from stirring the others."""
        return self._shifted(self.n), self._shifted((2, 3, self.n)[self._below(3)])

    def _by_result(self) -> _Factors:
        a = self._any()
        return a, self._quotient(self._target() << self.shift, a)

    def _by_product(self) -> _Factors:
        """The upper half of the integer a b has edge words."""
        a = self._any()
        return a, (self._words(2 * self.n) % (a << self.L - 1) // a + self._bits(1)) % self.p

    def _by_row(self) -> _Factors:
        return self._accumulating(self._edge())

    def _by_cancel(self) -> _Factors:
        q = self._bits(self.w) if self._chance() < 0.7 else self._words(1)
        return self._accumulating(self._fit(self._cancelling(q)))

    def _cancelling(self, q: int) -> int:
        """Return an accumulator to which the reduction adds q P, with words that sum to W - 1."""
        w, p, bits, chance = self.w, self.p, self._bits, self._chance
        ones = (1 << w) - 1
        P = p + 1 if p & ones == ones else p
        kind, t, high = self._below(3), -q * p & ones, q * (P & ones) >> w
        for at in range(w, w * self.n + w, w):
            product = q * (P >> at & ones)
            added = (product, high, product + high)[kind]
            t |= (bits(w) if chance() < 0.3 else ~added & ones) << at
            high = product >> w
        return t

    def _accumulating(self, t: int) -> _Factors:
        """Return factors for which Montgomery's accumulator is t mod p at some row i."""
        at = self.w * self._below(-(-self.L // self.w))
        low = 0 if self._chance() < 1 / 3 else self._any() & (1 << at) - 1
        low |= (self._bits(1) or not low) << at
        b = self._fit(self._any() >> at + self.w << at + self.w | low)
        return self._quotient(t << at, low), b

    # The other operations

    def _terms(self, op: str, family: str) -> _Factors:
        if family == "words":
            return self._by_words()
        a, t = self._any(), self._target()
        return a, (t - a if op == "add" else a - t) % self.p

    def _squared(self, family: str) -> int:
        if family == "window":
            return self._shifted((2, 3, self.n)[self._below(3)])
        if family == "product":
            T = self._words(2 * self.n) % (1 << 2 * self.L - 2)
            return (int(gmpy2.isqrt(T)) + self._bits(1)) % self.p
        if family in ("row", "cancel") and self.n > 1:
            return self._steered(family)
        # A root takes cubic time, so a large prime has fewer of them.
        if family == "result" and self._below(self.L**3) < _CHEAP_ROOT_BITS**3:
            root = gmpy2.powmod(self._target() << self.shift, (self.p + 1) // 4, self._modulus)
            return self._signed(int(root))
        return self._edge()

    def _steered(self, family: str) -> int:
        """Return a = low + h W^(i+1), whose upper words h set some of the accumulator's at row i.

        That is T + h low W, where T and the next quotient q depend on the low words alone. With
        low = x W^s and x odd, h sets the words from s + 1 up.
        """
        w, p, i = self.w, self.p, self._below(self.n - 1)
        s = self._below(i + 1) if self._below(3) else 0
        x = self._any() % (1 << w * max(1, i - s + self._bits(1))) | 1
        low, row, room = x << w * s, 1 << w * i, 1 << self.L - 1 - w * (i + 1)
        inverse = _minus_inverse(p, w * self.n) & (row << w) - 1
        T = (low * low + low * low * inverse % row * p) >> w * i
        t = (
            self._cancelling(T * inverse % (1 << w))
            if family == "cancel"
            else self._words(self.n + 1)
        )
        h = ((t >> w * (s + 1)) - (T >> w * (s + 1))) * int(gmpy2.invert(x, 2 * room)) % room
        return low + (h << w * (i + 1))

    def _twin(self) -> Components:
        """Return an element whose two parts agree in most of their words, up to sign."""
        x, d = self._any(), self._signed(self._shifted(self.n)) if self._below(4) else 0
        return x, (self._signed(x) + d) % self.p

    def _pairs(self, op: str, family: str) -> Sequence[Components]:
        """Put a product's factors x and y where the usual formulas of F_p^2 multiply them."""
        if family == "words":
            return [self._by_words() for _ in range(ARITY[op])]
        if family == "twins":
            a = self._twin()
            return [a] if op == "square" else [a, (self._twin(), a, a[::-1])[self._below(3)]]
        (x, y), p, half = self._factors(family), self.p, (self.p + 1) // 2
        if op == "square":  # (a0 + a1)(a0 - a1) and 2 a0 a1
            is_real = self._bits(1)
            return [((x + y) * half % p, (x - y) * half % p) if is_real else (x * half % p, y)]
        z = 0 if self._chance() < 0.75 else self._edge()
        a = ((x, self._signed(x)), (x, 0), (0, x))[self._below(3)]
        return [a, (y, z) if self._bits(1) else (z, self._signed(y))]


@cache
def _unscaling(p: int, shift: int) -> int:
    return pow(2, -shift, p)


def plain_operands(
    p: int, op: str, degree: int, random: Random
) -> tuple[str, Sequence[Components]]:
    """Draw operands for a likely form, and return a comment and the elements that they store."""
    storage = likely_storage(p, random)
    family, stored = OperandRecipe(p, storage, random).draw(op, degree)
    factor = _unscaling(p, storage.shift)
    comment = f"{family}, in {storage.width}-bit words with R = 2^{storage.shift}"
    return comment, [tuple(x * factor % p for x in parts) for parts in stored]


def candidate(p: int, op: str, degree: int, index: int) -> tuple[str, Sequence[Components]]:
    """Return one of the draws among which the stored cases are selected."""
    return plain_operands(p, op, degree, Random(f"{op} {degree} {index}"))
