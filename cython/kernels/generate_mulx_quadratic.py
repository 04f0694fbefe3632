"""Print MULX/ADX kernels for F_p(i), for primes with four spare bits and p = -1 mod 2^64.

Parts of a factor may be loose, so up to 2p. Every sum of products here is then at most 16 p^2,
which is below p R. A product is reduced row by row, and never leaves the registers.
"""

import sys
from collections.abc import Iterator

from .generate_mulx import (
    CALLEE_SAVED,
    MAX_FUSED_LIMBS,
    REGISTERS,
    SHAPES,
    TWICE_P,
    A,
    B,
    Code,
    Number,
    P,
    at,
    chain,
    function,
    shifted,
)
from .generate_mulx import Frame as BaseFrame

# All but rdx and rsp. The first three hold F, a and b until the products begin.
EVERY_REGISTER = ["%rdi", "%rsi", "%rcx", "%rax", *REGISTERS[:4], *CALLEE_SAVED]
SUM_REGISTERS = [*REGISTERS[:4], "%rdx", *CALLEE_SAVED, "%rax"]
ZERO = shifted(P, 40)  # the limbs of p past its size

Factor = tuple[str, int]
"""The stack slot of a pointer, and the number's offset from it in limbs."""


class Frame(BaseFrame):
    """A running sum is a list of n registers, lowest limb first, and two more are spare."""

    def __init__(self, n: int, zeros: int) -> None:
        self.n, self.zeros, self.slots = n, zeros, 1  # slot 0 holds r
        self.low, self.high, *self.total = EVERY_REGISTER[: n + 2]
        self.places = SUM_REGISTERS[:n]

    def keep_arguments(self) -> Code:
        """Put on the stack F, a, b, a zero, and the limbs of p + 1 that are not zero."""
        kept = self.reserve(4)
        self.F, self.a, self.b, self.zero = map(kept, range(4))
        self.p_plus_one = shifted(self.reserve(self.n - self.zeros), -self.zeros)
        yield from (f"mov %rdi, {self.F}", f"mov %rsi, {self.a}", f"mov %rcx, {self.b}")
        yield f"movq $0, {self.zero}"
        for k in range(self.zeros, self.n):
            yield from (f"mov {at('%rdi', 80)(k)}, %rax", f"mov %rax, {self.p_plus_one(k)}")

    def difference_into(self, r: Number, a: Number, b: Number) -> Code:
        """r = a - b + 2p."""
        yield from self.load(a)
        yield from self.accumulate("add", TWICE_P)
        yield from self.accumulate("sub", b)
        yield from self.store(r)

    def first_row(self, x: Number) -> Code:
        """Start the sum as rdx * x, with its top limb in `high`."""
        places = [*self.total, self.high]
        yield f"mulx {x(0)}, {places[0]}, {places[1]}"
        for j in range(1, self.n):
            yield f"mulx {x(j)}, {self.low}, {places[j + 1]}"
            yield f"{chain('add', j - 1)} {self.low}, {places[j]}"
        yield f"adc $0, {self.high}"

    def next_row(self, x: Number) -> Code:
        """Add rdx * x to the sum, and leave its top limb in `high`."""
        yield f"xor {self.low}, {self.low}"
        for j, place in enumerate(self.total):
            if j:
                yield f"adox {self.high}, {place}"
            yield from (f"mulx {x(j)}, {self.low}, {self.high}", f"adcx {self.low}, {place}")
        yield from (f"adox {self.zero}, {self.high}", f"adc $0, {self.high}")

    def shift(self, target: str) -> Code:
        """Move the lowest limb out, and take the top one in."""
        yield f"mov {self.total[0]}, {target}"
        self.high, *self.total = *self.total, self.high

    def reduction_row(self) -> Code:
        """Divide by 2^64: drop the lowest limb m, and add m (p + 1) / 2^64."""
        yield from self.shift("%rdx")
        single = self.zeros == self.n - 1
        first, second = ("add", "adc") if single else ("adcx", "adox")
        if not single:
            yield f"xor {self.low}, {self.low}"
        for j in range(self.zeros, self.n):
            yield f"mulx {self.p_plus_one(j)}, {self.low}, {self.high}"
            yield f"{first} {self.low}, {self.total[j - 1]}"
            yield f"{second} {self.high}, {self.total[j]}"
        if not single:
            yield f"adc $0, {self.total[-1]}"

    def row(self, x: Number, y: Factor, i: int, *, fresh: bool) -> Code:
        """Add x times limb i of y. The pointer to y stays in a register, if one is left."""
        slot, offset = y
        pointer = [*EVERY_REGISTER, "%rdx"][self.n + 2]
        if i == 0 or pointer == "%rdx":
            yield f"mov {slot}, {pointer}"
        yield f"mov {at(pointer, offset)(i)}, %rdx"
        yield from self.first_row(x) if fresh and i == 0 else self.next_row(x)

    def wide_product(self, t: Number, x: Number, y: Factor) -> Code:
        """t = x y, in 2n limbs."""
        for i in range(self.n):
            yield from self.row(x, y, i, fresh=True)
            yield from self.shift(t(i))
        yield from (f"mov {place}, {t(self.n + k)}" for k, place in enumerate(self.total))

    def reduced_product(self, part: int, x: Number, y: Factor, t: Number | None = None) -> Code:
        """Write (x y + t) / R mod p to that part of r."""
        n = self.n
        if t:
            yield from (f"mov {t(k)}, {place}" for k, place in enumerate(self.total))
        for i in range(n):
            yield from self.row(x, y, i, fresh=not t)
            yield from self.reduction_row()
        if t:
            yield from (f"{chain('add', k)} {t(n + k)}, {self.total[k]}" for k in range(n))
        r, p = at("%rdx", part * n), at(self.low)
        store = [f"mov {place}, {r(k)}" for k, place in enumerate(self.total)]
        yield from ("mov (%rsp), %rdx", *store, f"mov {self.F}, {self.low}")
        yield from (f"cmp {p(n - 1)}, {self.total[-1]}", "jb 1f")  # nearly always
        yield from (f"{chain('sub', k)} {p(k)}, {place}" for k, place in enumerate(self.total))
        yield from ("jb 1f", *store, "1:")


def mul(f: Frame) -> Code:
    """(a + bi)(c + di) = t + (c - d) a + (t + (c + d) b) i, for t = (a - b) d."""
    n = f.n
    a_minus_b, c_minus_d, c_plus_d, t = f.reserve(n), f.reserve(n), f.reserve(n), f.reserve(2 * n)
    yield from f.keep_arguments()
    yield from f.difference_into(a_minus_b, A, shifted(A, n))
    yield from f.difference_into(c_minus_d, B, shifted(B, n))
    yield from f.sum_into(c_plus_d, B, shifted(B, n))
    yield from f.wide_product(t, a_minus_b, (f.b, n))
    yield from f.reduced_product(0, c_minus_d, (f.a, 0), t)
    yield from f.reduced_product(1, c_plus_d, (f.a, n), t)


def sqr(f: Frame) -> Code:
    """(a + bi)^2 = (a + b)(a - b) + 2ab i."""
    n = f.n
    twice_a, a_plus_b, a_minus_b = f.reserve(n), f.reserve(n), f.reserve(n)
    yield f"lea {a_minus_b(0)}, %rcx"  # in place of b
    yield from f.keep_arguments()
    yield from f.sum_into(twice_a, A, A)
    yield from f.sum_into(a_plus_b, A, shifted(A, n))
    yield from f.difference_into(a_minus_b, A, shifted(A, n))
    yield from f.reduced_product(1, twice_a, (f.a, n))
    yield from f.reduced_product(0, a_plus_b, (f.b, 0))


def each_part(f: Frame, steps: list[tuple[str, Number | None]], *, exact: bool) -> Code:
    """Add to a, or subtract, each number, where None is b. If `exact`, add p after a borrow."""
    n, places = f.n, f.places
    for start in 0, n:
        yield from f.load(shifted(A, start))
        for instruction, number in steps:
            yield from f.accumulate(instruction, number or shifted(B, start))
        if exact:
            yield from (f"lea {ZERO(0)}, %rax", "cmovc %rdi, %rax")
            yield from (f"{chain('add', k)} {at('%rax')(k)}, {places[k]}" for k in range(n))
        yield "mov (%rsp), %rax"
        yield from (f"mov {places[k]}, {at('%rax', start)(k)}" for k in range(n))


def add(f: Frame) -> Code:
    return each_part(f, [("add", None), ("sub", P)], exact=True)


def sub(f: Frame) -> Code:
    return each_part(f, [("sub", None)], exact=True)


def add_loose(f: Frame) -> Code:
    yield "mov (%rsp), %rdx"
    for start in 0, f.n:
        yield from f.sum_into(at("%rdx", start), shifted(A, start), shifted(B, start))


def sub_loose(f: Frame) -> Code:
    return each_part(f, [("add", P), ("sub", None)], exact=False)


def header() -> Iterator[str]:
    table = []
    for n, zeros in SHAPES:
        if zeros and n <= MAX_FUSED_LIMBS:
            bodies = [
                mul,
                sqr,
                *([add, sub, add_loose, sub_loose] * ("%rax" not in SUM_REGISTERS[:n])),
            ]
            names = {body: f"isokat_mulx_fused_{body.__name__}_{n}_{zeros}" for body in bodies}
            yield from (function(name, body, Frame(n, zeros)) for body, name in names.items())
            entries = ", ".join(f".{body.__name__} = {name}" for body, name in names.items())
            table.append(f"    {{{n}, {zeros}, {{{entries}}}}},\n")
    yield f"static const struct quadratic_shape QUADRATIC_SHAPES[] = {{\n{''.join(table)}}};\n"


if __name__ == "__main__":
    sys.stdout.writelines(header())
