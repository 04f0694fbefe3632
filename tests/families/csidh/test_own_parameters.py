"""A user's CSIDH set, from the search to the checks, the vectors and the server."""

import json
import subprocess
import sys

import pytest

from isokat import _sage
from isokat.__main__ import main
from isokat.base.errors import IsokatError
from isokat.checks import check, search
from isokat.families.csidh import checks as family
from isokat.families.csidh.oracle import textbook_action
from isokat.families.csidh.search import surface_start
from isokat.fields import prime_field
from isokat.parameters import lookup
from isokat.parameters.families.csidh import csidh_parameters
from isokat.protocols import CSIDH


@pytest.fixture(autouse=True)
def no_proofs(monkeypatch):
    """Save the second that the formula proofs take; they do not depend on the set."""
    monkeypatch.setattr(family, "formula_proofs", list)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("csidh-512", {}),
        ("csidh-1024", {}),
        ("csidh-toy", {}),
        ("heo-toy", {"surface": True}),
        ("heo-511", {"surface": True, "cofactor": 16, "count": 73, "powers": [3, 1, 1, 2]}),
    ],
)
def test_the_search_finds_the_published_sets_again(name, options):
    published = lookup(name)
    found = search("csidh", published.p.bit_length(), **options)
    assert (found.p, found.primes, found.start) == (published.p, published.primes, published.start)


@pytest.mark.parametrize("surface", [False, True])
def test_every_size_has_a_set_with_enough_keys(surface):
    for bits in range(7, 100):
        found = search("csidh", bits, surface=surface)
        assert (found.p.bit_length(), found.on_surface) == (bits, surface)
        assert (2 * found.bounds[0] + 1) ** (2 * len(found.primes)) > found.p


def test_the_start_curve_of_the_surface_has_j_1728():
    for p in 23, 47, 71, 167, 1319:
        A = surface_start(p)
        assert 2 * A * A % p == 9
        assert pow(A + 2, (p - 1) // 2, p) == pow(A - 2, (p - 1) // 2, p) == p - 1


SHAPES = [
    "--bits 256",
    "--bits 256 --surface",
    "--bits 4",
    "--bits 5 --surface",
    "--bits 9 --primes 3 --cofactor 20",
    "--bits 48 --powers 3,1,2",
    "--bits 64 --cofactor 8",
    "--bits 64 --primes 5,13 --cofactor 60 --bound 3",
    "--bits 192 --count 6 --surface --bound 2",
    "--bits 40 --primes 1009 --bound 1",
    "--bits 20 --bound 0",
]


@pytest.mark.parametrize("shape", SHAPES)
def test_from_search_to_check_to_vectors(shape, tmp_path):
    toml, vectors = str(tmp_path / "mine.toml"), tmp_path / "mine.json"
    assert main(["search", "csidh", *shape.split(), "--name", "mine", "--out", toml]) == 0
    assert main(["check", toml]) == 0
    assert main(["generate", toml, "--out", str(tmp_path), "--count", "2", "--jobs", "1"]) == 0
    assert main(["verify", str(vectors), "--jobs", "1"]) == 0


def test_the_server_answers_for_a_toml_file(tmp_path):
    found, path = search("csidh", 64, surface=True), tmp_path / "mine.toml"
    path.write_text(found.to_toml())
    key = [(-1) ** i for i in range(len(found.primes))]
    request = {"id": 1, "set": str(path), "op": "action"}
    request["input"] = {"A": hex(found.start), "exponents": key}
    run = subprocess.run(
        [sys.executable, "-m", "isokat", "serve"],
        input=json.dumps(request) + "\n",
        text=True,
        capture_output=True,
        check=True,
    )
    assert json.loads(run.stdout)["output"] == {"A": hex(textbook_action(found, found.start, key))}


def test_the_command_prints_toml_or_json(tmp_path, capsys):
    assert main(["search", "csidh", "--bits", "32"]) == 0
    (tmp_path / "set.toml").write_text(capsys.readouterr().out)
    assert lookup(tmp_path / "set.toml") == search("csidh", 32)
    assert main(["search", "csidh", "--bits", "32", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == search("csidh", 32).definition()


def test_a_short_file_works_and_is_not_overwritten(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('family = "csidh"\nprimes = [3, 7, 11, 13]\n')
    assert check(path).passed
    assert main(["check", str(path), "--certificate", str(path)]) == 2
    assert CSIDH(path).parameters.p == 12011


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("primes = [3, 5, 7]\ncofactor = 16", "composite"),
        ("primes = [3, 3, 5]", "3 is repeated"),
        ("primes = [3, 5, 7]\nstart = 407", "ordinary"),
        ("primes = [3, 5, 7]\ncofacter = 4", "unknown key 'cofacter'; did you mean cofactor"),
    ],
)
def test_a_faulty_file_is_refused_by_name(text, cause, tmp_path, capsys):
    path = tmp_path / "mine.toml"
    path.write_text(f'family = "csidh"\n{text}\n')
    assert main(["check", str(path)]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("bits", "options", "cause"),
    [
        (3, {}, "at least 4"),
        (5000, {}, "limit is 4096"),
        (64.0, {}, "must be an integer"),
        (6, {"surface": True}, "no prime of 6 bits"),
        (64, {"surface": True, "cofactor": 4}, "multiple of 8"),
        (64, {"cofactor": 2**70}, "more than 64 bits"),
        (64, {"count": 50}, "more than 64 bits"),
        (64, {"count": 0}, "count must lie"),
        (64, {"count": 2, "primes": [3]}, "not both"),
        (64, {"primes": [3, 9]}, "9 in primes"),
        (64, {"primes": [3, 3]}, "repeated"),
        (64, {"primes": 3}, "list of integers"),
        (64, {"primes": [3], "powers": [1, 2]}, "2 entries for 1 primes"),
        (64, {"powers": [0]}, "powers must lie"),
        (64, {"bound": 128}, "bound must lie"),
        (64, {"name": "../up"}, "the name"),
        (64, {"name": "csidh-512"}, "belongs to a built-in set"),
        (64, {"surfase": True}, "did you mean surface"),
    ],
)
def test_an_impossible_search_is_refused_by_name(bits, options, cause):
    with pytest.raises(IsokatError, match=cause):
        search("csidh", bits, **options)


def test_a_set_is_built_from_sage_values():
    primes, bounds = _sage.vector([3, 5, 7]), _sage.vector([1, 2, 3])
    mine = csidh_parameters("mine", primes, bounds=bounds, start=prime_field(419)(158))
    assert (mine.p, mine.bounds, mine.start) == (419, (1, 2, 3), 158)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"name": "csidh-512"}, "built-in set with other values"),
        ({"primes": 3}, "list of integers"),
        ({"bounds": {3: 1, 5: 1, 7: 1}}, "bounds must be an integer"),
    ],
)
def test_python_refuses_what_a_file_would(arguments, cause):
    with pytest.raises(IsokatError, match=cause):
        csidh_parameters(**{"name": "mine", "primes": [3, 5, 7]} | arguments)


def test_a_start_curve_over_another_field_is_refused():
    with pytest.raises(IsokatError, match="another field"):
        csidh_parameters("mine", [3, 5, 7], start=prime_field(431)(158))


def test_two_sets_of_one_name_do_not_share_a_vector_file(tmp_path, capsys):
    paths = [tmp_path / "first.toml", tmp_path / "second.toml"]
    for path, primes in zip(paths, ([3, 5], [3, 5, 7]), strict=True):
        path.write_text(csidh_parameters("mine", primes).to_toml())
    assert main(["generate", *map(str, paths), "--out", str(tmp_path)]) == 2
    assert "would overwrite another output" in capsys.readouterr().err
    assert not (tmp_path / "mine.json").exists()
