"""On a tiny field rare branches are common. The readable and the native code must agree on each."""

from functools import cache
from itertools import product

import pytest

from isokat.backends.elements import element_field
from isokat.backends.line import quadratic_line
from isokat.backends.theta import NativeChains, Product, ReferenceChains
from isokat.base.errors import RefusedError, outcome
from isokat.base.randomness import Stream
from isokat.curves.supersingular import is_supersingular
from isokat.curves.theta.chain import split
from isokat.parameters.families.sqisign import SqisignParameters
from isokat.protocols.sqisign.backend import ReadableVerifier
from isokat.protocols.sqisign.backend_native import NativeVerifier
from isokat.protocols.sqisign.rules import numbered_rules

P = 191


def test_every_hint_gives_three_points_or_a_refusal():
    tiny = SqisignParameters("tiny", 3, 4, 2, 2, ((2,), (3,)))
    readable, native, refused = ReadableVerifier(tiny, "native"), NativeVerifier(tiny), 0
    for A, (n, hint) in product(product(range(47), range(1, 24)), [(2, 2), (4, 5)]):
        ours, theirs = (outcome(each.basis, A, n, hint) for each in (readable, native))
        if isinstance(ours, RefusedError):
            assert str(ours) == str(theirs)
            refused += 1
        else:
            assert list(ours) == list(theirs) and (0, 0) not in ours
    assert refused > 20


def test_the_challenge_curves_agree_on_any_curve():
    tiny = SqisignParameters("tiny", 3, 4, 2, 2, ((2,), (3,)))
    readable, native, seen = ReadableVerifier(tiny, "native"), NativeVerifier(tiny), set()
    for A, c in product(product(range(47), range(1, 24)), range(4)):
        ours, theirs = (str(*each.challenge_curves([(A, 2, c)])) for each in (readable, native))
        assert ours == theirs, (A, c)
        seen.add(ours.partition(":")[0] if ours.startswith("R") else "a curve")
    assert seen == {"R5", "R6", "a curve"}


@cache
def random_chains():
    """Return for each length some products, and what the readable chain makes of them."""
    stream, line = Stream("degenerate kernels"), quadratic_line(P, "native")
    readable = ReferenceChains(P)
    readable.field = element_field(P, 2, "native")
    curves = [(a, 0) for a in range(P) if a not in (2, P - 2) and is_supersingular(P, (a, 0))]

    def point(A, e):
        """Nearly always of order 2^(e + 2), and else of twice or half that."""
        while True:
            order = min(64, 2 ** (e + 2 + (stream.below(40) == 0) - (stream.below(40) == 0)))
            x = line.ladder(A, 192 // order, (stream.below(P), stream.below(P)))
            if x and line.ladder(A, order // 2, x) and not line.ladder(A, order, x):
                return x

    def draw(e):
        pair = [curves[stream.below(len(curves))] for _ in range(2)]
        return Product(*pair, *([point(A, e) for A in pair] for _ in range(2)))

    products = {e: [draw(e) for _ in range(1500)] for e in (2, 3, 4)}
    return [
        (e, given, [*map(described, readable.chains(given, e))]) for e, given in products.items()
    ]


def test_the_chains_agree_on_random_kernels(kernel):
    native, seen = NativeChains(P), set()
    for e, products, expected in random_chains():
        assert [described(native.chains([given], e)[0]) for given in products] == expected
        assert [*map(described, native.chains(products, e))] == expected
        seen |= {end.partition(":")[0] for end in expected}
    assert seen >= {"KernelError", "GluingError", "StepError", "SplittingError", "split"}


def test_a_null_point_with_a_zero_stops_the_chain_at_once(kernel):
    given = Product((114, 0), (184, 0), [(177, 106), (111, 158)], [(180, 131), (173, 106)])
    native = NativeChains(P)
    ends = *native.chains([given], 3), *native.chains([given] * 8, 3)
    assert {*map(described, (*ends, *ReferenceChains(P).chains([given], 3)))} == {"StepError"}


def described(end):
    if isinstance(end, RefusedError):
        return type(end).__name__
    return f"split: {outcome(lambda: (end.first, end.second))}"


@pytest.mark.parametrize(
    ("null", "rule"), [((0, 0, 2, 3), "R11"), ((2, 3, 4, 7), "R11"), ((2, 2, 3, 3), "R12")]
)
def test_an_end_that_is_no_product_of_curves_is_refused(null, rule):
    """The backends share this step."""
    a, b, c, d = map(element_field(P, 2, "native").field, null)
    with pytest.raises(RefusedError, match=f"^{rule}: "), numbered_rules():
        split((a + d, b + c, a - d, b - c), ())
