"""`isokat check` as a function."""

from isokat.base.plugins import plugin
from isokat.base.progress import Progress, silent
from isokat.checks.families import Options
from isokat.checks.results import Check, CheckReport
from isokat.parameters.registry import SetLike, lookup


def check(
    parameters: SetLike, *, backend: str = "native", slow: bool = False, progress: Progress = silent
) -> CheckReport:
    """Run every check of a parameter set."""
    found = lookup(parameters)
    family = plugin("isokat.checks.families", found.family, "family")
    steps = family.checks(found, Options(backend, slow))
    results: list[Check] = []
    for done, step in enumerate(steps, start=1):
        results += step()
        progress(done, len(steps))
    return CheckReport(found.name, results)
