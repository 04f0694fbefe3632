"""A sound CSIDH for the two toy sets, by counting points and Velu. It imports nothing of ours."""

from functools import cache

PRIMES = (3, 5, 7)
FIELDS = {"csidh-toy": 419, "heo-toy": 839}


@cache
def symbols(p):
    squares = {x * x % p for x in range(p)}
    return [0] + [1 if a in squares else -1 for a in range(1, p)]


@cache
def is_supersingular(p, A):
    symbol = symbols(p)
    return (A * A - 4) % p != 0 and sum(symbol[x * (x * x + A * x + 1) % p] for x in range(p)) == 0


def multiples(p, A, x):
    """Yield x(P), x(2P), ... until the next is infinity. P does not have order 2."""
    before, current = x, (x * x - 1) ** 2 * pow(4 * x * (x * x + A * x + 1), -1, p) % p
    yield from (before, current)
    while current != x:
        if before == 0:  # the formula fails; P + (0, 0) has the inverse x, and doubles alike
            following = pow((x * x - 1) ** 2 * pow(4 * x * (x * x + A * x + 1), -1, p), -1, p)
        else:
            following = (current * x - 1) ** 2 * pow((current - x) ** 2 * before, -1, p) % p
        before, current = current, following
        yield current


@cache
def step(p, A, ell, sign):
    """Return the image of the isogeny whose kernel lies on the curve for 1, or its twist for -1."""
    for x in range(2, p - 1):
        if symbols(p)[x * (x * x + A * x + 1) % p] == sign:
            xs = [t for t, _ in zip(multiples(p, A, x), range(ell), strict=False)]
            if len(xs) == ell - 1:
                product = 1
                for t in xs:
                    product = product * t % p
                return (A + 3 * sum(pow(t, -1, p) - t for t in xs)) * product % p
    raise ValueError("no kernel")


class ToyCsidh:
    def __init__(self, name="csidh-toy"):
        self.p = FIELDS[name]

    def validate(self, A):
        p, symbol = self.p, symbols(self.p)
        if not 0 <= A < p or not is_supersingular(p, A):
            return False
        return p % 8 == 3 or symbol[(A + 2) % p] == symbol[(A - 2) % p] == -1

    def step(self, A, ell, sign):
        return step(self.p, A, ell, sign)

    def walk(self, A, exponents):
        for ell, e in zip(PRIMES, exponents, strict=True):
            for _ in range(abs(e)):
                A = self.step(A, ell, 1 if e > 0 else -1)
        return A

    def action(self, A, exponents):
        if not self.validate(A) or len(exponents) != len(PRIMES):
            raise ValueError("invalid key")
        return self.walk(A, exponents)
