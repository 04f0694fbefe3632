"""`isokat check` as functions."""

from collections.abc import Callable
from typing import Any, TypeVar

from isokat.backends import choose
from isokat.base.errors import InputError
from isokat.base.plugins import family_part
from isokat.base.progress import Progress, silent
from isokat.checks.certificates import walk_certificate
from isokat.checks.results import Check, CheckReport
from isokat.checks.steps import Checks, Options
from isokat.parameters.definition import ParameterSet
from isokat.parameters.registry import SetLike, lookup

T = TypeVar("T")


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
    checks = _checks_of(found)
    if curve is None:
        subject, steps = found.name, checks.of_set(found, options)
    else:
        of_curve = _required(checks.of_curve, "check of one curve", found)
        subject, steps = f"a curve of {found.name}", of_curve(found, curve, options)
    results: list[Check] = []
    for done, step in enumerate(steps):
        progress(done, len(steps))
        results += step()
    progress(len(steps), len(steps))
    notes = checks.notes if curve is None and all(results) else None
    return CheckReport(subject, results, notes(found) if notes else ())


def certificate(parameters: SetLike, curve: Any = None) -> str:
    """Return a PARI/GP script that verifies a valid public key, by default the start curve.

    In place of a set, a Sage curve over any F_p or F_p^2 is proved supersingular.
    """
    if curve is None and hasattr(parameters, "base_ring"):
        return walk_certificate(parameters)
    found = lookup(parameters)
    return certificate_writer(found)(found, curve)


def certificate_writer(parameters: ParameterSet) -> Callable[[Any, Any], str]:
    """Return the family's function for certificates, or refuse a family that has none."""
    return _required(_checks_of(parameters).certificate, "certificate", parameters)


def _checks_of(parameters: ParameterSet) -> Checks:
    checks: Checks | None = family_part(parameters.family, "checks")
    return _required(checks, "check", parameters)


def _required(part: T | None, what: str, parameters: ParameterSet) -> T:
    if part is None:
        raise InputError(
            f"there is no {what} for {parameters.name}, of the family {parameters.family}"
        )
    return part
