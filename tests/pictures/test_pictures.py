"""What the pictures show, against Sage and the counts, and how they are saved."""

from xml.etree import ElementTree

import pytest

from isokat import _sage, pictures
from isokat.base.errors import InputError, IsokatError
from isokat.checks import locate
from isokat.curves.differential_chains import CHAINS
from isokat.curves.glv import glv_decomposition
from isokat.curves.strategy import evaluation_strategy, multiplication_strategy, optimal_strategy
from isokat.fields import prime_field
from isokat.parameters import from_definition
from isokat.pictures import chains, costs, graphs, strategies
from isokat.protocols import CSIDH, SIDH, SIKE, XLineDH, Yoo
from support.paths import ROOT
from support.running import run_python


def montgomery(A, p):
    return _sage.EllipticCurve(prime_field(p), [0, A, 0, 1, 0])


def is_isogenous(A, B, degree, p):
    images = (phi.codomain() for phi in montgomery(A, p).isogenies_prime_degree(degree))
    return any(image.is_isomorphic(montgomery(B, p)) for image in images)


def texts(picture):
    return [text.get_text() for axes in picture.figure.axes for text in axes.texts]


def test_the_graph_has_every_curve_and_the_walk_follows_isogenies():
    curves = {A for A in range(419) if A not in (2, 417) and montgomery(A, 419).order() == 420}
    assert set(map(int, texts(pictures.isogeny_graph("csidh-toy")))) == curves
    csidh = CSIDH("csidh-toy")
    steps = graphs.walk(graphs.ideal_images(csidh), 0, [2, -1, -2])
    assert [ell for ell, _ in steps] == [3, 3, 5, 7, 7]
    assert steps[-1][1] == csidh.public_key([2, -1, -2])
    for (_, A), (ell, B) in zip([(0, 0), *steps], steps, strict=False):
        assert is_isogenous(A, B, ell, 419)


def test_every_line_between_floor_and_surface_is_what_the_legend_says():
    images, F = graphs.ideal_images(CSIDH("heo-toy"))[3], prime_field(839)
    for A, B in images.items():
        column = graphs.column(A, 839)
        places = [tuple(locate(F(coefficient))) for coefficient in column]
        assert places == [("surface", 1), ("surface", 2), ("floor", None)]
        assert montgomery(A, 839).is_isomorphic(montgomery(column.orbit_2, 839))
        assert is_isogenous(column.orbit_2, column.floor, 2, 839)
        for ends in zip(column, graphs.column(B, 839), strict=True):
            assert is_isogenous(*ends, 3, 839)
    assert len({text for text in texts(pictures.floor_and_surface()) if text.isdigit()}) == 99


@pytest.mark.parametrize(
    "strategy", [evaluation_strategy(6), multiplication_strategy(6), optimal_strategy(20, 3, 2, 3)]
)
def test_a_triangle_is_a_tree_that_reaches_every_kernel(strategy):
    multiplications, evaluations = strategies.edges(strategy)
    assert len(multiplications) == strategy.multiplications
    assert len(evaluations) == strategy.evaluations
    starts, ends = map(set, zip(*multiplications, *evaluations, strict=True))
    assert starts - ends == {(0, 0)}
    assert ends - starts == {(i, strategy.steps - 1 - i) for i in range(strategy.steps)}


@pytest.mark.parametrize("algorithm", CHAINS)
def test_a_drawn_chain_reaches_its_target(algorithm):
    for a in range(1, 24):
        for b in range(1, 24):
            _, result = chains.record(algorithm, a, b)
            assert (result.i, result.j) == (a, b)
    assert "4095, 1" in texts(pictures.differential_chains(4095, 1, algorithms=algorithm))


def test_the_costs_are_the_documented_ones():
    d = 6  # degree 13, of four bits with three set
    assert list(costs.products(13).values()) == [12 * d + 18, 7 * d + 1, 6 * d + 5, 4 * d + 4, 28]


def test_only_the_variable_time_schedules_differ():
    picture = pictures.action_schedules(algorithms=["castryck", "mcr", "onuki"])
    assert picture.description.endswith("schedules; mcr: 1 schedule; onuki: 1 schedule")


def test_the_lattice_claims_a_length_only_with_an_offset():
    assert pictures.glv_lattice("chs-127", 2**200).description.endswith("exactly 128 bits")
    assert "bits" not in pictures.glv_lattice(glv_decomposition(1009, 469), 500).description


def test_a_graph_whose_ideals_have_several_cycles():
    table = {"family": "csidh", "name": "mine", "primes": [3, 7, 11, 13]}
    assert "195 curves" in pictures.isogeny_graph(from_definition(table), [1] * 4).description


@pytest.mark.parametrize(
    "draw, cause",
    [
        (lambda: pictures.isogeny_graph("csidh-512"), "too large"),
        (lambda: pictures.isogeny_graph("sidh-toy"), "family .*, not csidh"),
        (lambda: pictures.isogeny_graph("csidh-toy", [1]), "key length"),
        (lambda: pictures.isogeny_graph("csidh-toy", [99, 0, 0]), "too long"),
        (lambda: pictures.floor_and_surface("csidh-toy"), "lies on the floor"),
        (lambda: pictures.strategy_triangle(10**6), "too long"),
        (lambda: pictures.strategy_triangle(0), "steps must lie"),
        (lambda: pictures.strategy_triangle(5, multiply="dear"), "numbers"),
        (lambda: pictures.strategy_triangle(5, cores=range(1, 10**30)), "1 to 4"),
        (lambda: pictures.action_schedules(keys=[]), "1 to 12"),
        (lambda: pictures.action_schedules(keys=[[9, 0, 0]]), "out of bounds"),
        (lambda: pictures.action_schedules(algorithms=None), "name each"),
        (lambda: pictures.glv_lattice("csidh-toy"), "family .*, not xline"),
        (lambda: pictures.differential_chains(0, 1), "positive"),
        (lambda: pictures.differential_chains(algorithms="prak"), "did you mean prac"),
        (lambda: pictures.image_curve_costs(2), "between 3"),
        (lambda: pictures.source(len), "no Python source"),
        (lambda: pictures.key_table("csidh-toy", [1, 0, 0]), "takes a scheme"),
        (lambda: pictures.key_table(CSIDH("csidh-toy")), "needs a secret"),
        (lambda: pictures.key_table(SIDH("sidh-toy"), 1), "unknown side"),
        (lambda: pictures.key_table(CSIDH("csidh-toy"), public=2), "singular"),
    ],
)
def test_bad_input_is_refused_with_the_cause(draw, cause):
    with pytest.raises(IsokatError, match=cause):
        draw()


def test_a_picture_displays_and_saves(tmp_path):
    picture = pictures.strategy_triangle(4)
    for name in "a.png", "a.SVG", "a.pdf":
        picture.save(tmp_path / name)
    assert (tmp_path / "a.png").read_bytes() == picture._repr_png_()[0]
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert ElementTree.parse(tmp_path / "a.SVG").getroot().tag.endswith("svg")
    with pytest.raises(InputError, match="unknown picture format"):
        picture.save(tmp_path / "a.doc")
    assert len(list(tmp_path.iterdir())) == 3


def test_missing_matplotlib_names_the_extra():
    code = """
import sys
sys.modules["matplotlib"] = sys.modules["sage"] = None
from isokat import pictures
pictures.isogeny_graph()
"""
    assert "InputError: drawing needs matplotlib" in run_python(code).err


def test_key_tables():
    def rows(*arguments, **options):
        return dict(pictures.key_table(*arguments, **options).rows)

    assert rows(CSIDH("csidh-toy"), [1, 0, 0])["A"] == "158"
    assert "two-torsion point" in rows(CSIDH("heo-toy", algorithm="heo-exchange"), [1, 0, 0])
    assert rows(SIDH("sidh-toy"), 11, side="a")["secret kernel of order 2^4"] == "P2 + [11]Q2"
    assert rows(XLineDH("chs-toy"), 100)["a"] == "46"
    assert rows(XLineDH("chs-127"), public=(0, 1))["lies on"] == "the twist"
    for scheme in SIKE("sike-p434"), Yoo("yoo-toy"):
        keys = scheme.keygen(bytes(48))
        secret, public = (keys.sk, keys.pk) if isinstance(scheme, SIKE) else keys
        assert list(rows(scheme, secret).values()) == [secret.hex(), public.hex()]


def test_a_listing_is_the_code_without_its_examples():
    code = pictures.source(glv_decomposition).code
    assert code.startswith("def glv_decomposition") and ">>>" not in code
    compile(code, "listing", "exec")


def test_the_manual_shows_every_stored_picture():
    page = (ROOT / "docs" / "pictures.md").read_text()
    stored = sorted((ROOT / "docs" / "pictures").iterdir())
    assert len(stored) == 7
    for path in stored:
        assert f"(pictures/{path.name})" in page and path.stat().st_size < 120_000
