"""A class group in a file, or in a pickle."""

import json
import pickle

import pytest

from isokat.base.errors import IsokatError
from isokat.checks import ClassGroup, search
from isokat.class_groups import structure
from isokat.parameters import lookup
from support.paths import ROOT


@pytest.fixture(scope="module")
def group():
    return ClassGroup(search("csidh", 48))


def facts(group):
    return group.invariants, group.relations, group.standing, group.reduce(10**9), group.generator


def test_a_loaded_group_is_not_computed_again(group, tmp_path, monkeypatch):
    group.save(path := tmp_path / "group.json")
    structure.structure.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(structure, "_computed", None)
        loaded = ClassGroup.load(path)
        assert facts(loaded) == facts(group) == facts(pickle.loads(pickle.dumps(group)))
    assert loaded.logarithm(group.form(12345)) == 12345 % group.period


@pytest.mark.parametrize("name", ["csidh-toy", "heo-toy", "csidh-512"])
def test_built_in_sets(name, tmp_path):
    ClassGroup(name).save(path := tmp_path / "group.json")
    assert ClassGroup.load(path).invariants == ClassGroup(name).invariants


def test_the_first_format_still_opens():
    path = ROOT / "tests" / "surface" / "files" / "class-group-1.json"
    assert ClassGroup.load(path).class_number == ClassGroup(search("csidh", 48)).class_number


def test_damage_is_refused(group, tmp_path):
    group.save(path := tmp_path / "group.json")
    record = json.loads(path.read_text())
    (first, *rest), ((c, *row), *rows) = record["invariants"], record["logarithms"]
    for cause, change in [
        ("version", {"version": 2}),
        ("not a class group", {"format": "other"}),
        ("class number|fit together", {"invariants": [int(first) + 1, *rest]}),
        ("class number", {"invariants": [3 * int(first), *rest]}),
        ("a relation", {"logarithms": [[int(c) + 1, *row], *rows]}),
        ("a row for each", {"logarithms": rows}),
        ("a row for each", {"logarithms": None}),
        ("list of integers", {"invariants": None}),
        ("list of integers", {"invariants": [2] * 129}),
        ("fit together", {"logarithms": [[c, *row, 0], *rows]}),
        ("fit together", {"invariants": [-int(first), *rest]}),
        ("set is missing", {"set": None}),
        ("invariants differ", {"set": lookup("csidh-toy").definition(), "logarithms": rows[:3]}),
        (
            "too large",
            {
                "set": (large := lookup("csidh-1024")).definition(),
                "logarithms": [[1]] * len(large.primes),
            },
        ),
    ]:
        path.write_text(json.dumps(record | change))
        with pytest.raises(IsokatError, match=cause):
            ClassGroup.load(path)
    path.write_text("[]")
    with pytest.raises(IsokatError, match="not a class group"):
        ClassGroup.load(path)
