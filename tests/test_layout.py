"""Guards for the packaging traps and for the direction of imports."""

import ast
import graphlib
import re
import sys
import tomllib
from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

from isokat import _sage
from isokat.base.plugins import plugin_names
from isokat.families import Family
from support.paths import ROOT
from support.running import run_python

SOURCES = sorted((ROOT / "sage").rglob("*.py"))

# A module may import its own package and any in an earlier layer.
LAYERS = [
    {"base", "vectors"},
    {"_sage"},
    {"fields"},
    {"curves"},
    {"parameters"},
    {"class_groups", "native"},
    {"backends"},
    {"deuring"},
    {"isogenies"},
    {"protocols"},
    {"checks", "kat"},
    {"benchmarks"},
    {"families"},
    {"reproduce", "pictures"},
    {"commands"},
    {"__main__"},
]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def package_of(path):
    return path.relative_to(ROOT / "sage").parts[0].removesuffix(".py")


def test_imports_run_one_way():
    layer = {name: number for number, names in enumerate(LAYERS) for name in names}
    for path in SOURCES:
        own = package_of(path)
        for top, *rest in (name.split(".") for name in imports(path)):
            assert top != "sage", f"{path} must reach Sage through isokat._sage"
            if top == "isokat":
                assert rest[0] == own or layer[rest[0]] < layer[own], f"{path} imports {rest[0]}"
                is_backend = own == "backends" or path.name.startswith("backend")
                assert rest[0] != "native" or is_backend, f"{path} imports native"


def module_of(path):
    parts = path.relative_to(ROOT / "sage").with_suffix("").parts
    return ".".join(("isokat", *parts)).removesuffix(".__init__")


def test_no_modules_import_each_other():
    """`from package import module` waits for the package too."""
    graph = {module_of(path): set() for path in SOURCES}
    for path in SOURCES:
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.Import):
                graph[module_of(path)] |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                graph[module_of(path)] |= {node.module, *names}
    graphlib.TopologicalSorter({name: graph[name] for name in graph if is_core(name)}).prepare()


def is_core(module):
    return module.split(".")[1] in set().union(*LAYERS[: LAYERS.index({"protocols"}) + 1])


def test_no_import_cycle_hides_in_a_function_or_a_type_check():
    modules = {module_of(path): path for path in SOURCES}

    def home(name):
        return name if name in modules else name.rpartition(".")[0]

    graph = {module: set(map(home, imports(path))) for module, path in modules.items()}
    graphlib.TopologicalSorter(graph).prepare()


def test_nothing_else_in_kat_knows_the_cross_checker():
    for path in (ROOT / "sage" / "kat").rglob("*.py"):
        if "crosscheck" not in path.relative_to(ROOT).parts:
            assert not [name for name in imports(path) if ".crosscheck" in name], path


def test_a_type_has_one_definition():
    definition = re.compile(r"^(?:class |(?=\w+ = (?!TypeVar)))([A-Z]+[a-z]\w*)", re.MULTILINE)
    names = Counter(name for path in SOURCES for name in definition.findall(path.read_text()))
    assert names["Curve"] == 1
    assert [name for name in names if names[name] > 1] == []


def test_the_folders_are_not_packages_under_their_own_names():
    assert not (ROOT / "sage" / "__init__.py").exists()
    assert not (ROOT / "cython" / "__init__.py").exists()
    assert (ROOT / "vectors" / "__init__.py").exists()


def test_nothing_takes_one_of_sages_names():
    _sage.load("sage.rings")
    homes = {Path(folder).resolve() for folder in sys.modules["sage"].__path__} - {ROOT / "sage"}
    taken = {path.name.removesuffix(".py") for home in homes for path in home.iterdir()}
    taken |= {"cli", "tests", "crypto", "plot", "graphs", "stats", "conftest", "all", "version"}
    assert "rings" in taken
    assert not taken & {package_of(path) for path in SOURCES}


def test_sage_and_cython_still_import_from_the_root():
    code = "import cython; from isokat import _sage; print(cython.__version__, _sage.GF(7))"
    assert "Finite Field of size 7" in run_python(code, cwd=ROOT).out


def test_there_is_one_extension():
    assert [path.name for path in (ROOT / "cython").rglob("*.pyx")] == ["core.pyx"]
    assert not list((ROOT / "cython").rglob("*.pxd"))


def test_sage_is_not_a_hard_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert not [name for name in project["dependencies"] if "sage" in name.lower()]


def test_no_source_validates_with_assert():
    for path in SOURCES:
        assert not any(isinstance(n, ast.Assert) for n in ast.walk(ast.parse(path.read_text()))), (
            path
        )


WITHOUT_SAGE = """
import sys
sys.modules["sage"] = None
from isokat.__main__ import main
sys.exit(main({}))
"""


@pytest.mark.parametrize(
    "arguments", [["--help"], ["list"], ["verify", str(ROOT / "vectors" / "heo-toy.json")]]
)
def test_the_native_path_needs_no_sage(arguments):
    outcome = run_python(WITHOUT_SAGE.format(arguments))
    assert outcome.status == 0, outcome.err


def test_missing_sage_names_the_extra():
    arguments = ["verify", str(ROOT / "vectors" / "heo-toy.json"), "--backend", "reference"]
    outcome = run_python(WITHOUT_SAGE.format(arguments))
    assert outcome.status == 2 and "isokat[passagemath]" in outcome.err


def test_the_engines_import_no_scheme():
    not_engines = ("exchange.py", "own_formulas.py")
    shared = ("protocols.drbg", "protocols.class_group")
    for path in SOURCES:
        if package_of(path) in ("kat", "checks", "benchmarks") and path.name not in not_engines:
            own = [name for name in imports(path) if "protocols" in name or "families" in name]
            assert all(any(part in name for part in shared) for name in own), path


def test_a_family_with_a_missing_part_is_an_error():
    parts = vars(import_module("isokat.families.csidh").FAMILY)
    for missing in parts.keys() - {"library", "leaks"}:  # which came after the first release
        with pytest.raises(TypeError, match=missing):
            Family(**{name: part for name, part in parts.items() if name != missing})


def test_every_citation_is_in_the_bibliography():
    listed = (ROOT / "docs" / "bibliography.md").read_text()
    for path in SOURCES:
        for number in re.findall(r"(?:ePrint|DOI|arXiv)\s([\w./-]+\w)", path.read_text()):
            assert number in listed, path


EVERY_FAMILY_HAS = {"operations", "cases", "flags"}
PARTS_BY_FILE = {"crosscheck": "rules", "bench": "contests"} | {
    part: part
    for part in ("checks", "library", "leaks", "encodings", "identify", "search", "rsp", "readers")
}
A_FAMILY_MAY_HAVE = {*PARTS_BY_FILE, "trace", "oracle"}


@pytest.mark.parametrize("name", plugin_names("isokat.families"))
def test_every_family_has_the_same_shape(name):
    package = f"isokat.families.{name}"
    assert set(plugin_names(package)) - A_FAMILY_MAY_HAVE == EVERY_FAMILY_HAS
    family = import_module(package)
    table = family.FAMILY.table
    assert table.operations is family.operations.OPERATIONS
    assert table.groups is family.cases.groups
    assert table.flags is family.flags.FLAGS
    for file in PARTS_BY_FILE.keys() & plugin_names(package):
        assert getattr(family.FAMILY, PARTS_BY_FILE[file]) is not None, file
