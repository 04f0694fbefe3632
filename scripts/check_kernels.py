"""Compare a build of tests/native/kernel_driver.c with Python's integers. It needs no isokat.

Usage: check_kernels.py KERNEL,... COMMAND..., where the command runs the driver, perhaps in an
emulator. The kernel `mulx` is the portable one on a processor or at a size that has no other.
"""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import product
from random import Random

Pair = tuple[int, int]
MERSENNE = 2**127 - 1


def moduli(random: Random) -> Iterator[int]:
    """Yield odd numbers of each size, with each count of spare bits and zero limbs that matters."""
    for n, spare in product((*range(1, 14), 16, 17, 32, 64), (0, 3, 4, 58)):
        bits = 64 * n - spare
        yield 2**bits - 5
        yield 2 ** (bits - 1) + 3
        for zeros in {(n - 1) // 2, n - 1} - {0}:
            yield 2**bits - 2 ** (64 * zeros) - 1
            yield (random.getrandbits(bits) | 1 << bits - 1) >> 64 * zeros << 64 * zeros | (
                2 ** (64 * zeros) - 1
            )


def operands(p: int, random: Random) -> list[tuple[Pair, Pair]]:
    """Return every mix of 0 and p - 1, and samples of other edges and of random values."""
    top = 1 << p.bit_length() - 1
    edges = [0, 1, p - 1, p - 2, p // 2, p // 2 + 1, top - 1, top]
    rows = [*product((0, p - 1), repeat=4)]
    rows += [random.choices(edges, k=4) for _ in range(24)]
    rows += [[random.randrange(p) for _ in range(4)] for _ in range(24)]
    return [((a, b), (c, d)) for a, b, c, d in rows]


def results(x: Pair, y: Pair, scale: int) -> list[Pair]:
    """Return what the driver's `answer` gives, unreduced, if a product is multiplied by `scale`."""

    def times(u: Pair, v: Pair) -> Pair:
        return (u[0] * v[0] - u[1] * v[1]) * scale, (u[0] * v[1] + u[1] * v[0]) * scale

    plus, minus = (x[0] + y[0], x[1] + y[1]), (x[0] - y[0], x[1] - y[1])
    factors = (x, y), (x, x), (plus, plus), (plus, plus), (minus, minus), (plus, minus)
    return [plus, minus, *(times(u, v) for u, v in factors)]


def is_right(command: Sequence[str], kernel: str, ps: Sequence[int], random: Random) -> bool:
    """Tell whether the driver gives every answer, and name the first modulus at which it fails."""
    requests, expected = [], []
    for p in ps:
        n, pairs = (p.bit_length() + 63) // 64, operands(p, random)
        R = 1 << 64 * n
        requests += [word.to_bytes(8, "little") for word in (n, len(pairs), pow(-p, -1, 2**64))]
        numbers = [p, p + 1, 2 * p, *(part for x, y in pairs for part in (*x, *y))]
        requests += [(number % R).to_bytes(8 * n, "little") for number in numbers]
        scale, answers = pow(R, -1, p), []
        for x, y in pairs:
            if kernel == "mersenne":
                answers += [part for pair in results(x, y, 1)[:4] for part in pair]
            else:
                answers += [real for real, _ in results((x[0], 0), (y[0], 0), scale)]
                answers += [part for pair in results(x, y, scale) for part in pair]
        expected.append((p, 8 * n, answers))
    output = memoryview(subprocess.check_output([*command, kernel], input=b"".join(requests)))
    for p, size, answers in expected:
        for answer in answers:
            word, output = output[:size], output[size:]
            allowed = [answer % p, p] if kernel == "mersenne" and answer % p == 0 else [answer % p]
            if len(word) < size or int.from_bytes(word, "little") not in allowed:
                print(f"{kernel}: a wrong answer modulo {p:#x}", file=sys.stderr)
                return False
    print(f"{kernel}: {sum(len(answers) for _, _, answers in expected):,} answers are right")
    return True


def main() -> None:
    random = Random(0)
    kernels, *command = sys.argv[1:]
    for kernel in kernels.split(","):
        ps = [MERSENNE] * 20 if kernel == "mersenne" else list(moduli(random))
        if not is_right(command, kernel, ps, random):
            sys.exit(1)


if __name__ == "__main__":
    main()
