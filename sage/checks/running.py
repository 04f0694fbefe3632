"""`isokat check` as functions."""

from types import ModuleType
from typing import Any

from isokat.backends import choose
from isokat.base.errors import InputError
from isokat.base.plugins import family_part
from isokat.base.progress import Progress, silent
from isokat.checks.results import Check, CheckReport
from isokat.checks.steps import Options
from isokat.parameters.definition import ParameterSet
from isokat.parameters.registry import SetLike, lookup


def check(
    parameters: SetLike,
    *,
    curve: Any = None,
    backend: str = "native",
    slow: bool = False,
    progress: Progress = silent,
) -> CheckReport:
    """Run every check of a parameter set or, given a curve, check that it is a valid public key.

    >>> check("csidh-toy", curve=158).passed, check("csidh-toy", curve=407).passed
    (True, False)
    """
    found = lookup(parameters)
    options = Options(choose(backend, native=backend, reference=backend), slow)
    if curve is None:
        subject, steps = found.name, _family(found).checks(found, options)
    else:
        subject = f"a curve of {found.name}"
        steps = _hook(found, "curve_checks", "check of one curve")(found, curve, options)
    results: list[Check] = []
    for done, step in enumerate(steps):
        progress(done, len(steps))
        results += step()
    progress(len(steps), len(steps))
    has_notes = curve is None and all(results) and hasattr(_family(found), "notes")
    return CheckReport(subject, results, _family(found).notes(found) if has_notes else ())


def certificate(parameters: SetLike, curve: Any = None) -> str:
    """Return a PARI/GP script that verifies a valid public key, by default the start curve."""
    found = lookup(parameters)
    script: str = _hook(found, "certificate", "certificate")(found, curve)
    return script


def require_certificates(parameters: ParameterSet) -> None:
    """Refuse a set whose family has no certificates, before any long work."""
    _hook(parameters, "certificate", "certificate")


def _family(parameters: ParameterSet) -> ModuleType:
    module: ModuleType = family_part(parameters.family, "checks")
    return module


def _hook(parameters: ParameterSet, name: str, what: str) -> Any:
    if not hasattr(_family(parameters), name):
        raise InputError(
            f"there is no {what} for {parameters.name}, of the family {parameters.family}"
        )
    return getattr(_family(parameters), name)
