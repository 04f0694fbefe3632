"""Everything works under Sage's preparser, where each number is a Sage one."""
# ruff: noqa: E501

import doctest
import re
from importlib import import_module

import pytest

from isokat import _sage
from support.paths import ROOT

PRELUDE = """
from isokat import pictures
from isokat.benchmarks import *
from isokat.checks import *
from isokat.curves import basis, basis_points, chains, costello_hisil, differential_chains, edwards
from isokat.curves import forerunners, glv, hasegawa, pohlig_hellman, simba, square_root_velu
from isokat.curves import strategy, tweaked, x_isogenies, xline
from isokat.fields import *
from isokat.fields import inversion, semi_reduced
from isokat.kat import *
from isokat.kat.crosscheck import *
from isokat.parameters import *
from isokat.protocols import *

F, F2 = prime_field(419), quadratic_field(431)
curve, K, P = xline.montgomery_curve(F, 0), xline.x_point(F, 178), xline.x_point(F, 2)
csidh, heo = CSIDH("csidh-toy", backend=BACKEND), CSIDH("heo-toy", backend=BACKEND)
sidh, esidh = SIDH("sidh-toy", backend=BACKEND), ESIDH("esidh-toy", backend=BACKEND)
dh, yoo = XLineDH("chs-toy", backend=BACKEND), Yoo("yoo-toy", backend=BACKEND, rounds=8)
protocol = Identification("yoo-toy", backend=BACKEND)
"""

# Each line must print the same with Python's numbers and with Sage's.
SCHEMES = """
csidh.random_secret(seed=7), csidh.public_keys([[1, -2, 0], (0, 0, 2**3)])
csidh.action(158, [1, 0, -1], seed=3), csidh.actions([(0, [1, 1, 1])]), csidh.validate(2)
csidh.shared_secret([1, 0, 0], 158), csidh.require_valid(158), csidh.isogeny(0, [1, -1, 0])
heo.two_torsion(463), heo.action_with_two_torsion(463, [1, 0, 0])
heo.action(TwoTorsionKey(heo.two_torsion(463), 839), [0, 1, 0]), int(TwoTorsionKey(5, 839))
int(CurveWithTwoTorsion(463, heo.two_torsion(463), 1))
CSIDH("csidh-toy", backend=BACKEND, algorithm="mcr", bounds=3, batching=(2, 1)).action(0, [3, 0, 1])
CSIDH("csidh-toy", algorithm="onuki", bounds=[1, 2, 3], batching=(2, 1, [3, 7, 5])).schedule
sidh.random_secret("a", seed=1), sidh.public_keys("b", [2, [3]]), sidh.isogeny("a", 3)
sidh.shared_secrets("a", [(11, sidh.public_key("b", 2))])
SIDH("sidh-toy", backend=BACKEND, jobs=2).public_key("a", 5)
esidh.public_key("b", (7, 11)), esidh.crt_key(2, 2), esidh.random_crt_key(seed=1)
dh.random_secret(seed=1), dh.random_secret(seed=1, form="pair"), dh.public_keys([9, (40, 41)])
dh.shared_secret(9, (5, 0)), dh.ladder(-7, 5), dh.endo(2**70, (0, 1)), dh.chain(-3, 8, 5)
dh.decompose(100), dh.decompose(100, twist=True), dh.psi_x(5), dh.on_twist((0, 1)), dh.point(5)
dh.psi(*dh.elligator((5, 7))), dh.elligator_inverse(*dh.elligator(3))
yoo.keygen(seed=1), yoo.public_key(5), yoo.random_secret(seed=2)
yoo.verify(yoo.public_key(5), "m", yoo.sign(5, "m", seed=1, jobs=2), jobs=2)
yoo.decompress(yoo.compress(yoo.sign(5, "m", seed=1), jobs=2), jobs=2)
protocol.challenge(seed=1), protocol.respond(protocol.commit(5, 3), 1)
protocol.check(protocol.public_key(5), protocol.commit(5, 3).commitment, 0, 3)
KeyCompression("sidh-toy", backend=BACKEND, jobs=2).compress("a", sidh.public_key("a", 3))
"""
LIBRARY = """
SIKE("sike-p434").keygen(bytes(48)).pk, SIKE("sike-p434-compressed").keygen(bytes(48)).pk
Forerunner("glv").multiply(2**200, Forerunner("glv").example.generator)
count_action(CSIDH("csidh-toy", algorithm="onuki"), [1, 0, -1], curve=158, seed=1, failures=[(0, 7)])
round(expected_cost([3, 5, 7], "onuki", bounds=2, batching=(1, 1)).total.in_products(S=0.75))
search_schedule([3, 5, 7], "mcr", key_bits=6), search_schedule("csidh-toy", "onuki", key_bits=5.5)
check("csidh-toy", curve=158), check("sidh-toy", curve=(6, 0)), certificate("csidh-toy", 158)
search("csidh", 20), search("csidh", 20, primes=[3, 5, 7], bound=2), search("esidh", 40)
ClassGroup("csidh-toy").act(0, 5), ClassGroup("csidh-toy").reduce([10**6, 0, 1])
ClassGroup("csidh-toy").logarithm([0, 1, 0]), ClassGroup("csidh-toy").key_space([1, 2, 3])
ClassGroup("csidh-toy").equivalent(27, [0, 0, 0])
from_definition({"family": "csidh", "name": "x", "primes": [3, 5], "bounds": 2}).to_toml()
from_definition({"family": "sidh", "name": "x", "e2": 4, "e3": 3}).to_toml()
from_definition({"family": "yoo", "name": "x", "e2": 4, "e3": 3, "rounds": 9}).to_toml()
from_definition({"family": "xline", "name": "x", "p": 31, "s": 2}).to_toml()
generate("heo-toy", FOLDER, seed="s", count=1, workers=Workers(1)).read_text()
generate("heo-toy", FOLDER, seed=5, count=1).read_text()
crosscheck("csidh-toy", csidh, count=2, seed=1, timeout=5, repeats=2, ops=["validate"]).to_json()
crosscheck("csidh-toy", csidh, cases=[1, 200], declare={"key_space": 2}).counts
len(bench(["xline"], rounds=6).timings)
encode(5, 2), encode((1, 418), 2), encode(F(5), 2, "big"), decode(b"ab", 2**16, length=2)
to_value(F2(5)), to_value(5), square_root(F(9)), 2 * Cost(M=4) + Cost(S=1) * 3
count(lambda x: (3 * x**5 + 1) / 2 + 1 / x, F(2)), count(xline.ladder, 100, P, curve)
Tally().wrap(F(2)) ** 3, locate(F(0))
semi_reduced.semi_add(7, 7, 3), semi_reduced.semi_sub(1, 5), semi_reduced.semi_mul(2**126, 9)
inversion.batch_inverse([F(2), F(3)]), inversion.partial_inverse((F(2), F(1)))
xline.multiply(-9, P, curve), xline.y_squared(F(2), 6), basis.three_point_ladder(5, P, K, P, curve)
basis.torsion_basis(F2, 6, [(3, 3)]), basis_points.entangled_difference(F2(6), F2(5), F2.gen(), 1)
costello_hisil.kernel_points(K, 7, curve), tweaked.kernel_points(K, 7, xline.to_coefficient(curve))
edwards.y_kernel_points(edwards.to_edwards_point(K), 7, edwards.to_edwards_curve(curve))
square_root_velu.index_system(101), square_root_velu.kernel_polynomial(F(0), F(178), 3)(F(2))
chains.isogeny(curve, K, 3)[0], x_isogenies.multiply_repeatedly(4, 2, P, curve)
chains.chain(curve, K, 3, strategy.Strategy(())), strategy.Strategy([2, 1, 1]).cost(3, 2, 2, 1)
strategy.optimal_strategy(9, 3, 1.5, cores=2, pushed=3), strategy.multiplication_strategy(4)
[f(differential_chains.TotalLine(curve), 9, 7, P, K, P) for f in differential_chains.CHAINS.values()]
glv.glv_decomposition(1009, 469).decompose(500), glv.curve_decomposition(-1, 15).bounds()
glv.twist_decomposition(-1, 8).extreme_scalars(), pohlig_hellman.logarithm(F(1), F(-1), 2, 1)
hasegawa.montgomery_form(hasegawa.reduce_modulo(hasegawa.hasegawa_curve(-1, 2), 31))
simba.Batching(2, 1, (7, 5, 3)).split(0)
pictures.isogeny_graph("csidh-toy", [1, 0, -1]), pictures.action_schedules(keys=[[1, 0, 0]])
pictures.strategy_triangle(5, multiply=1.5, evaluate=1, cores=2), pictures.image_curve_costs(7)
pictures.glv_lattice(glv.curve_decomposition(-1, 15), 9), pictures.differential_chains(5, 3)
pictures.key_table(csidh, [1, 0, 0]), pictures.key_table(esidh, (7, 11), side="b")
"""

# Each line must be true: field elements, vectors, curves and points go in.
SAGE_OBJECTS = """
csidh.action(EllipticCurve(F, [1, 0]), vector([1, 0, 0])) == csidh.action(F(0), [1, 0, 0]) == 158
csidh.curve(F(158)) == EllipticCurve(GF(419), [0, 158, 0, 1, 0])
sidh.basis("a")[0].curve() == EllipticCurve(GF(431^2, "i", modulus=[1, 0, 1]), [0, 6, 0, 1, 0])
heo.two_torsion(heo.curve(463)) in heo.curve(463).division_polynomial(2).roots(multiplicities=False)
sidh.validate("a", [R[0] for U, V in [sidh.points("a", sidh.public_key("a", 3))] for R in (U, V, U - V)])
esidh.public_key("b", vector([7, 11])) == esidh.public_key("b", (7, 11))
dh.ladder(2^5, dh.point(5)) == dh.ladder(32, GF(31)(5)) == to_value((32 * dh.point(5))[0])
dh.shared_secret(3, dh.point(5)) == dh.public_key(3) and dh.point(None) == dh.curve()(0)
dh.psi(*dh.point(5).xy()) == tuple(map(to_value, dh.endomorphism()(dh.point(5)).xy()))
check("csidh-toy", curve=csidh.curve(158)).passed and not check("csidh-toy", curve=F(407)).passed
ClassGroup("csidh-toy").act(csidh.curve(0), vector([1, 0, 0])) == 158
count_action(csidh, vector([1, 0, 0]), curve=csidh.curve(0)).A == 158
"1 schedule" in repr(pictures.action_schedules(keys=[vector([1, 0, 0])]))
"cost 20" in repr(pictures.strategy_triangle(4, multiply=6/2, evaluate=2, cores=1))
Cost(M=4, S=2).in_products(S=3/4) == 5.5
"""

DISPLAYED = """
*built_in_sets(), check("csidh-toy", curve=0)
count_action(csidh, [1, 0, 0]), expected_cost("csidh-toy", "mcr"), ClassGroup("heo-toy").key_space()
verify(generate("heo-toy", FOLDER, count=1)), crosscheck("csidh-toy", csidh, ops=["validate"])
pictures.key_table(csidh, [1, 0, 0]), pictures.key_table(dh, 9), pictures.key_table(sidh, 1, side="a")
"""


@pytest.fixture(autouse=True)
def _needs_the_preparser():
    _sage.load("sage.rings")
    pytest.importorskip("sage.repl.preparse", reason="on passagemath, `make notebooks` installs it")


def lines(text):
    return text.strip().splitlines()


def preparse(code):
    return _sage.load("sage.repl.preparse").preparse(code)


def sage_names():
    names = ("Integer", "RealNumber", "GF", "EllipticCurve", "vector")
    return {name: getattr(_sage, name) for name in names}


def evaluate(line, folder, translate=preparse, backend="native"):
    names = sage_names() | {"BACKEND": backend, "FOLDER": folder}
    exec(translate(PRELUDE), names)
    return eval(translate(f"({line})"), names)


def test_the_preparser_makes_sage_numbers(tmp_path):
    assert evaluate("2^3, type(1/2).__name__", tmp_path) == (8, "Rational")


@pytest.mark.parametrize("line", lines(SCHEMES))
def test_the_schemes_take_sage_integers(line, backend, tmp_path):
    expected = evaluate(line, tmp_path, str, backend)
    assert repr(evaluate(line, tmp_path, preparse, backend)) == repr(expected)


@pytest.mark.parametrize("line", lines(LIBRARY))
def test_the_library_takes_sage_numbers(line, tmp_path):
    assert repr(evaluate(line, tmp_path)) == repr(evaluate(line, tmp_path, str))


@pytest.mark.parametrize("line", lines(SAGE_OBJECTS))
def test_sage_objects_go_in(line, backend, tmp_path):
    assert evaluate(line, tmp_path, backend=backend) is True


@pytest.mark.parametrize("line", lines(DISPLAYED))
def test_results_display_as_text_and_html(line, tmp_path):
    for result in evaluate(f"{line},", tmp_path):
        assert "\n---" in repr(result) and " object at 0x" not in repr(result)
        assert "<table>" in result._repr_html_()


def test_small_parameters_are_decimal_and_long_ones_can_wrap(tmp_path):
    toy, large = evaluate('lookup("csidh-toy"), lookup("csidh-512")', tmp_path)
    assert "419" in repr(toy) and "<wbr>" in large._repr_html_()


def test_a_count_displays_as_latex(tmp_path):
    cost = evaluate("count(xline.x_double, P, curve)", tmp_path)
    assert cost._repr_latex_() == r"$4\mathbf{M} + 2\mathbf{S} + 4\mathbf{a}$"
    assert str(_sage.load("sage.misc.latex").latex(cost)) == cost._repr_latex_().strip("$")


PUBLIC = ("checks", "curves", "fields", "kat", "parameters", "pictures", "protocols")
EXAMPLES = [
    path
    for path in (
        *(path for package in PUBLIC for path in sorted((ROOT / "sage" / package).rglob("*.py"))),
        *sorted((ROOT / "docs").glob("*.md")),
    )
    if ">>>" in path.read_text()
]


@pytest.mark.slow
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: str(path.relative_to(ROOT)))
def test_every_example_can_be_pasted_into_sage(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if path.suffix == ".md":
        text = re.sub(r"^```.*$", "", path.read_text(), flags=re.MULTILINE)
        tests = [doctest.DocTestParser().get_doctest(text, {}, path.name, str(path), 0)]
    else:
        name = ".".join(("isokat", *path.relative_to(ROOT / "sage").with_suffix("").parts))
        tests = doctest.DocTestFinder().find(import_module(name.removesuffix(".__init__")))
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for test in tests:
        test.globs = sage_names() | test.globs
        for example in test.examples:
            example.source = preparse(example.source) + "\n"
        runner.run(test)
    assert runner.tries and not runner.failures
