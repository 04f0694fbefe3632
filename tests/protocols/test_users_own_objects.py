"""The user's own fields, curves, residues and sets."""

import pickle

import pytest

from isokat import _sage
from isokat.base.errors import InputError
from isokat.checks import ClassGroup, certificate, check, search
from isokat.curves.supersingular import is_supersingular
from isokat.fields import decode, encode, prime_field, quadratic_field, square_root, to_value
from isokat.fields.finite import from_value
from isokat.fields.plain import PlainField
from isokat.kat import generate, identify, verify
from isokat.parameters import from_definition, lookup
from isokat.protocols import (
    CSIDH,
    ESIDH,
    SIDH,
    SIKE,
    Forerunner,
    Identification,
    KeyCompression,
    XLineDH,
    Yoo,
)
from support.running import run_python

OUTSIDE_F_P = {"family": "sidh", "name": "mine", "e2": 4, "e3": 3, "start": [397, 236]}
BASES = {
    "basis_a": [[291, 222], [244, 167], [428, 166]],
    "basis_b": [[415, 206], [200, 116], [34, 312]],
}
LARGE_COFACTOR = {"family": "csidh", "name": "mine", "primes": [3, 5, 7], "cofactor": 4194332}


@pytest.mark.parametrize("proofs", [True, False])
@pytest.mark.parametrize("name", ["sidh-toy", "sidh-p434"])
def test_our_fields_are_the_users(name, proofs):
    sidh = SIDH(name)
    p = sidh.parameters.p
    with _sage.WithProof("arithmetic", proofs):
        j = sidh.curve("a", sidh.public_key("a", 3)).j_invariant()
        mine = _sage.GF((p, 2), "i", modulus=[1, 0, 1])
        assert j == mine(j.polynomial().list())
        assert _sage.GF(p * p, name="i", modulus=[1, 0, 1]) is quadratic_field(p) is mine
        assert pickle.loads(pickle.dumps(j)) == j


def test_our_curves_are_the_users():
    csidh = CSIDH("csidh-512")
    assert csidh.curve(0) == _sage.EllipticCurve(_sage.GF(csidh.parameters.p), [1, 0])


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy"])
def test_a_key_in_any_weierstrass_form(name):
    csidh = CSIDH(name)
    F = prime_field(csidh.parameters.p)
    for A in filter(csidh.validate, range(csidh.parameters.p)):
        for E in (
            csidh.curve(A).short_weierstrass_model(),
            csidh.curve(A).change_weierstrass_model(2, 3, 4, 5),
        ):
            assert csidh.require_valid(E) == A
    assert not csidh.validate(_sage.EllipticCurve(F, [1, 1]))
    with pytest.raises(InputError, match="convert"):
        csidh.validate(E.change_ring(quadratic_field(F.order())))


def test_a_residue_is_a_scalar_only_modulo_a_multiple_of_the_order():
    Mod, sidh, dh = _sage.Mod, SIDH("sidh-toy"), XLineDH("chs-toy")
    N, base, twisted = dh.parameters.N, dh.parameters.base, dh.elligator((1, 2), twist=True)[0]
    glv = Forerunner("glv")
    for order, call in (
        (27, lambda n: sidh.public_key("b", n)),
        (25, lambda n: ESIDH("esidh-toy").public_key("b", (1, n))),
        (27, Yoo("yoo-toy").public_key),
        (N, dh.public_key),
        (N, dh.decompose),
        (N, lambda n: dh.ladder(n, base)),
        (N, lambda n: dh.endo(n, twisted)),
        (N, lambda n: dh.chain(n, 1, base)),
        (N, lambda n: dh.shared_secret(n, base)),
        (glv.example.N, lambda n: glv.multiply(n, glv.example.generator)),
    ):
        assert call(Mod(5, order)) == call(Mod(5 + order, 2 * order)) == call(5)
        with pytest.raises(InputError, match="residue"):
            call(Mod(5, 7))
    with pytest.raises(InputError, match="residue"):
        dh.ladder(Mod(5, N), twisted)


@pytest.mark.parametrize(
    ("scheme", "use"),
    [
        (CSIDH("csidh-toy"), lambda s: s.public_key([1, 0, 0])),
        (CSIDH("csidh-toy", algorithm="mcr", bounds=3, batching=(2, 1)), lambda s: s.schedule),
        (ESIDH("esidh-toy", algorithm="crt", jobs=2), lambda s: s.public_key("a", 1)),
        (SIKE("sike-p434"), lambda s: s.keygen(bytes(48))),
        (SIKE("sike-p434-compressed"), lambda s: s.keygen(bytes(48))),
        (Yoo("yoo-toy", rounds=8), lambda s: s.sign(1, b"", "seed")),
        (Identification("yoo-toy"), lambda s: s.commit(1, 2)),
        (KeyCompression("sidh-toy", jobs=2), lambda s: s.jobs),
        (XLineDH("chs-127", algorithm="ak"), lambda s: s.public_key(5)),
        (Forerunner("gls"), lambda s: s.multiply(5, s.example.generator)),
        (ClassGroup("csidh-toy"), lambda s: s.act(0, 28)),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_scheme_can_be_pickled(scheme, use):
    before, copy = use(scheme), pickle.loads(pickle.dumps(scheme))
    assert (type(copy), use(copy)) == (type(scheme), before)


@pytest.mark.parametrize("bases", [BASES, {}])
def test_a_start_curve_outside_f_p(bases, backend, tmp_path):
    parameters = from_definition(OUTSIDE_F_P | bases)
    sidh = SIDH(parameters, backend=backend)
    shared = sidh.shared_secret("a", 5, sidh.public_key("b", 7))
    assert shared == sidh.shared_secret("b", 7, sidh.public_key("a", 5))
    assert not bases or decode(shared, 431, degree=2) == (65, 81)
    assert check(parameters, backend=backend)
    assert verify(generate(parameters, tmp_path), backend=backend)


def test_a_cofactor_with_a_large_prime(backend, tmp_path):
    parameters = from_definition(LARGE_COFACTOR)
    csidh = CSIDH(parameters, backend=backend)
    assert csidh.action(0, [1, 0, 0]) == 196974614
    assert csidh.validate(196974614) and not csidh.validate(196974615)
    report = check(parameters, backend=backend)
    assert report and "needs the factors" in str(report)
    assert verify(generate(parameters, tmp_path), backend=backend)
    with pytest.raises(InputError, match="needs the factors"):
        certificate(parameters)


@pytest.mark.parametrize("family", ["sidh", "yoo"])
def test_an_sidh_cofactor_with_large_primes(family, tmp_path):
    cofactors = (1048583 * int(q) for q in _sage.primes(2**20, 2**21))
    cofactor = next(f for f in cofactors if _sage.ZZ(432 * f - 1).is_prime())
    table = {"family": family, "name": "mine", "e2": 4, "e3": 3, "cofactor": cofactor}
    parameters = from_definition(table | ({"rounds": 8} if family == "yoo" else {}))
    assert check(parameters) and verify(generate(parameters, tmp_path))


def test_a_users_set_needs_no_sage(tmp_path):
    tables = [
        OUTSIDE_F_P,
        LARGE_COFACTOR,
        {"family": "esidh", "name": "mine", "e2": 4, "e3": 3, "e5": 2},
    ]
    tables += [lookup(name).definition() | {"name": "mine"} for name in ("heo-toy", "chs-toy")]
    code = (
        "import sys; sys.modules['sage'] = None\n"
        "from isokat.kat import generate, verify\n"
        "from isokat.parameters import from_definition\n"
        f"for table in {tables}: print(bool(verify(generate(from_definition(table), force=True))))"
    )
    outcome = run_python(code, cwd=tmp_path)
    assert outcome.out.split() == ["True"] * 5, outcome.err


@pytest.mark.parametrize("p", [11, 19, 23])
def test_the_plain_field_and_its_test_of_supersingularity_against_sage(p):
    plain, F = PlainField(p, 2), quadratic_field(p)
    for value in ((a, b) for a in range(p) for b in range(p)):
        x, y = plain(value), from_value(F, value)
        assert to_value((x**5 - 3 * x) / (x * x.conjugate() + plain.gen())) == to_value(
            (y**5 - 3 * y) / (y * y**p + F.gen())
        )
        assert x.is_square() == y.is_square()
        assert not x.is_square() or to_value(square_root(x)) == to_value(square_root(y))
        if y**2 != 4:
            points = _sage.EllipticCurve(F, [0, y, 0, 1, 0]).order()
            assert is_supersingular(p, value) == (points % p == 1)


@pytest.mark.parametrize(
    ("secret", "public"),
    [("[1, -2, 0]", "404"), ("1,-2,0", "A = 404"), ("(1 \u22122 0)", "0x194"), ([1, -2, 0], 404)],
)
def test_csidh_keys_in_decimal(secret, public):
    assert identify("csidh-toy", secret, public).matches[0].secret == "decimal, ascending primes"
    assert not identify("csidh-toy", "[1, 2, 0]", "2")


def test_other_keys_in_decimal(tmp_path):
    public = SIDH("sidh-p434").public_key("b", 123456)
    (tmp_path / "secret").write_text("123456\r\n", encoding="utf-16")
    assert identify("sidh-p434", tmp_path / "secret", public).matches[0].secret == "side b, decimal"
    dh = XLineDH("chs-127")
    x = dh.ladder(12345, dh.parameters.base)
    assert identify("chs-127", "12345", str(x)) and identify("chs-127", 12345, encode(x, 16))


def test_the_search_forecasts_the_usual_wait_and_not_its_limit():
    totals = []
    search("csidh", 70, progress=lambda done, total: totals.append(total - done))
    assert totals and max(totals) < 20


def test_a_stored_class_number_is_probable():
    [found] = [c for c in check("chs-127").checks if c.name.startswith("the class number is 109")]
    assert (found.passed, found.standing) == (True, "probable")
