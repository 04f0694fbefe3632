import re
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from isokat import _sage
from isokat.base.errors import (
    InputError,
    InvalidCurveError,
    InvalidKeyError,
    LimitError,
    RefusedError,
)
from isokat.base.randomness import Stream
from isokat.base.standing import Standing
from isokat.checks import ClassGroup, search
from isokat.class_groups import csi_fish
from isokat.class_groups.lattice import Lattice, length
from isokat.parameters.families.csidh import csidh_parameters
from isokat.protocols import CSIDH
from support.paths import shared_data

H = 254652442229484275177030186010639202161620514305486423592570860975597611726191


def published_numbers(name):
    text = shared_data(f"csi-fish/{name}").read_text().partition("\n")[2]
    return [int(n) for n in re.findall(r"-?\d+", text)]


def test_floor_and_surface_have_their_own_orders():
    floor, surface = ClassGroup("csidh-toy"), ClassGroup("heo-toy")
    assert (floor.discriminant, floor.invariants, floor.standing) == (-1676, (27,), Standing.PROVED)
    assert (surface.discriminant, surface.class_number) == (-839, 33)
    assert tuple(floor.form([0, -1, 0])) == (5, -2, 84)
    assert tuple(surface.form([0, 0, 1])) == (7, 1, 30)
    assert ClassGroup(csidh_parameters("floor", [3, 5, 7], cofactor=8)).discriminant == -4 * 839


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_every_form_and_integer_acts_and_composes(name, backend):
    group, start = ClassGroup(name, backend=backend), CSIDH(name).parameters.start
    h = group.class_number
    curves = [group.act(start, n) for n in range(h)]
    assert len(set(curves)) == h
    for form in _sage.load("sage.quadratic_forms.binary_qf").BinaryQF_reduced_representatives(
        group.discriminant, primitive_only=True
    ):
        n = group.logarithm(form)
        assert group.form(n) == form
        assert group.act(curves[5], form) == curves[(n + 5) % h]


@given(st.lists(st.integers(-40, 40), min_size=3, max_size=3))
def test_reduction_keeps_the_curve_and_never_lengthens(key):
    group, csidh = ClassGroup("csidh-toy"), CSIDH("csidh-toy")
    short = group.reduce(key)
    assert length(short) <= min(length(key), 5)
    assert csidh.action(0, short) == csidh.action(0, key)
    assert group.equivalent(key, [1, 0, 0]) == (csidh.action(0, key) == 158)


@pytest.mark.parametrize(
    ("bits", "surface"),
    [(40, False), (64, True), (80, False), pytest.param(128, False, marks=pytest.mark.slow)],
)
def test_foreign_forms_act_as_their_composition(bits, surface):
    parameters = search("csidh", bits, surface=surface)
    group, pari, start = ClassGroup(parameters), _sage.pari, parameters.start
    split = (q for q in _sage.prime_range(1000, 2000) if pari(group.discriminant).kronecker(q) == 1)
    f, g = (pari(group.discriminant).qfbprimeform(next(split)) for _ in range(2))
    assert group.standing is Standing.CONDITIONAL
    assert group.equivalent(group.reduce(f), f)
    assert not group.equivalent(f, f**-1)
    assert group.act(group.act(start, f), g) == group.act(start, f * g) != start
    assert group.act(group.act(start, 10**30), -7) == group.act(start, 10**30 - 7) != start


def test_in_a_group_that_is_not_cyclic_integers_are_a_part():
    group = ClassGroup(search("csidh", 40))
    assert (group.invariants, group.period) == ((588063, 3), 588063)
    assert group.logarithm(group.form(123456)) == 123456
    with pytest.raises(RefusedError, match="not cyclic"):
        [group.logarithm([int(i == j) for j in range(10)]) for i in range(10)]


def test_a_generator_is_built_where_no_ideal_is_one():
    group = ClassGroup(csidh_parameters("two", [3, 5], cofactor=396))
    assert (group.generator, group.key_space().generating_primes) == ((1, 1), ())
    assert len({group.act(0, n) for n in range(105)}) == group.class_number == 105


def test_a_class_outside_the_generated_subgroup_is_refused():
    group = ClassGroup(csidh_parameters("part", [5], cofactor=84))
    assert (group.class_number, group.generated_order) == (27, 9)
    with pytest.raises(RefusedError, match="index 3"):
        group.act(0, _sage.BinaryQF(3, 2, 140))


def test_csidh_512_acts_by_integers():
    group, csidh, stream = ClassGroup("csidh-512"), CSIDH("csidh-512"), Stream("homomorphism")
    a, b = stream.below(H), stream.below(H)
    assert (group.class_number, group.period, group.standing) == (H, H, Standing.PROBABLE)
    assert group.act(group.act(0, a), b) == group.act(0, a + b) != 0
    assert hex(group.act(0, H + 1)).startswith("0x53baa451")
    assert hex(group.act(0, csi_fish.figures().logarithms[587])).startswith("0x23446fd4")
    assert {group.act(0, H // 3), group.act(0, -H // 3)} == {6, csidh.parameters.p - 6}
    assert group.logarithm(group.reduce(a)) == a
    assert length(group.reduce(a)) < 350


def test_long_keys_reduce_and_compare_at_full_size():
    group, stream = ClassGroup("csidh-512"), Stream("long key")
    long = [stream.below(2**100) for _ in range(74)]
    assert max(map(abs, group.reduce(long))) < 20
    assert group.equivalent(long, group.reduce(long))
    assert group.equivalent([5] * 74, [-1] * 74)
    assert not group.equivalent([5] * 74, [1] * 74)


def test_the_carried_figures_are_the_published_ones():
    assert list(csi_fish.figures().logarithms.values()) == published_numbers("dlogs")


def test_our_basis_spans_the_published_lattice():
    numbers = published_numbers("HKZbasis")
    theirs = tuple(tuple(numbers[i : i + 74]) for i in range(0, 74 * 74, 74))
    ours = ClassGroup("csidh-512").relations
    change = _sage.matrix(_sage.QQ, ours).solve_left(_sage.matrix(_sage.QQ, theirs))
    assert (change.denominator(), abs(change.det())) == (1, 1)
    assert set(ours) != set(theirs)


def test_lattices_are_told_apart():
    lattice = Lattice(((2, 0), (0, 3)))
    assert lattice.equals(Lattice(((2, 3), (2, 0))))
    assert not lattice.equals(Lattice(((3, 0), (0, 2))))
    assert not lattice.equals(Lattice(((4, 0), (0, 3))))


def test_an_unknown_group_still_compares_keys():
    group = ClassGroup("csidh-1024")
    assert group.equivalent([3] * 130, [0] * 130)
    assert not group.equivalent([1] * 130, [0] * 130)
    with pytest.raises(LimitError, match="1020 bits is not known"):
        group.act(0, 5)
    with pytest.raises(LimitError, match="form is limited"):
        ClassGroup("csidh-512").act(0, ClassGroup("csidh-512").form(2))


def test_sage_values_are_accepted():
    group = ClassGroup("csidh-toy")
    ones = _sage.ZZ(28), _sage.Zmod(27)(1), _sage.vector([1, 0, 0]), _sage.BinaryQF(140, -2, 3)
    assert {group.act(CSIDH("csidh-toy").curve(0), one) for one in ones} == {158}


def test_bad_classes_are_refused_by_name():
    group = ClassGroup("csidh-toy")
    for element, error, cause in [
        ([1, 0], InvalidKeyError, "wrong length"),
        ("100", InputError, "list of 3 exponents"),
        (1.5, InputError, "must be an integer"),
        (None, InputError, "must be an integer"),
        (_sage.Zmod(5)(1), InputError, "modulus"),
        (_sage.BinaryQF(3, 1, 35), InputError, "discriminant -419"),
        (_sage.BinaryQF(6, 2, 70), InputError, "primitive"),
        (_sage.BinaryQF(-3, 2, -140), InputError, "positive definite"),
        ([2**9000, 0, 0], LimitError, "bits"),
    ]:
        with pytest.raises(error, match=cause):
            group.form(element)
    with pytest.raises(InvalidCurveError):
        group.act(407, 1)


@pytest.mark.parametrize(
    ("name", "bounds"),
    [("csidh-toy", None), ("heo-toy", [20, 0, 1]), ("csidh-toy", [range(4), range(-3, 1), 1])],
)
def test_the_distribution_is_that_of_the_public_keys(name, bounds):
    group, csidh = ClassGroup(name), CSIDH(name)
    space = group.key_space(bounds)
    keys, distribution = product(*space._keys.ranges), space.distribution()
    by_curve = {group.act(csidh.parameters.start, f): n for f, n in distribution.items()}
    assert by_curve == Counter(csidh.public_keys(keys))


def test_section_5_4_of_onuki_et_al():
    space = ClassGroup("csidh-512").key_space()
    assert (space.size, space.reach) == (11**74, Fraction(11**74, H))
    assert (round(float(space.generator_share), 4), len(space.generating_primes)) == (0.6486, 43)
    assert "45.4%" in repr(space)
    weighted = ClassGroup("csidh-512").key_space(CSIDH("csidh-512", algorithm="onuki").key_space)
    assert weighted.summary() == "2^256.02 keys reach at most 46.2% of 2^257.14 classes"
    counterexample = ClassGroup(csidh_parameters("p12011", [3, 7, 11, 13])).key_space()
    assert counterexample.generator_share == Fraction(96, 195)
    with pytest.raises(LimitError):
        space.distribution()
    with pytest.raises(InputError, match="between 0 and"):
        ClassGroup("csidh-toy").key_space([1, -1, 1])


def test_a_key_space_takes_the_bounds_that_the_algorithms_take():
    group, mcr = ClassGroup("csidh-toy"), CSIDH("csidh-toy", algorithm="mcr", bounds=254)
    assert (group.key_space(mcr.key_space).size, group.key_space(3).size) == (255**3, 7**3)


def test_an_estimate_is_called_one():
    space = ClassGroup("heo-511").key_space()
    assert space.is_estimate
    assert "about 2^256.76 classes (by the Euler product)" in repr(space)
