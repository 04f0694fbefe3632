"""The fixtures. pytest loads this for every suite, so it imports little."""

from collections.abc import Callable
from typing import Any

import pytest


def _judged(report: Any, junit: Any) -> Any:
    from isokat.base.files import write_atomically

    __tracebackhide__ = True
    if junit:
        with write_atomically(junit) as file:
            file.write(report.to_junit())
    if not report:
        pytest.fail(str(report), pytrace=False)
    return report


def _crosscheck(
    parameters: Any,
    implementation: Any = None,
    *,
    library: Any = None,
    symbols: str | None = None,
    link: Any = None,
    op: Any = None,
    case: Any = None,
    encoding: str | None = None,
    key_space: Any = None,
    validates: bool | str | None = None,
    junit: Any = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    resume: bool = False,
    **options: Any,
) -> Any:
    from isokat.base.errors import InputError
    from isokat.base.files import require_own_paths
    from isokat.kat.crosscheck.options import implementation_of, overrides
    from isokat.kat.crosscheck.running import crosscheck
    from isokat.kat.journal import Journal, default_folder
    from isokat.kat.workers import Workers

    __tracebackhide__ = True
    workers = None
    if jobs is not None or scheduler or resume:
        workers = Workers(1 if jobs is None else jobs, scheduler, Journal(default_folder(), resume))
    for name, keyword, value in (
        ("op", "ops", op),
        ("case", "cases", case),
        ("jobs, scheduler or resume", "workers", workers),
    ):
        if value is not None and options.setdefault(keyword, value) is not value:
            raise InputError(f"give {name}, or {keyword}, and not both")
    declare = {**(options.pop("declare", None) or {}), **overrides(encoding, key_space, validates)}
    if junit:
        given = implementation if library is None else library
        words = given if isinstance(given, list | tuple) else [given]
        require_own_paths([junit], [parameters, *words])
    checked = implementation_of(implementation, library, symbols, link)
    report = crosscheck(parameters, checked, declare=declare, **options)
    return _judged(report, junit)


@pytest.fixture
def isokat_crosscheck() -> Callable[..., Any]:
    """Return `crosscheck`, failing the test with any report but a pass.

    It also takes the command's options by their names, such as `op`, `key_space` and `junit`.
    """
    return _crosscheck


def _leaks(
    parameters: Any,
    library: Any,
    *,
    symbols: str | None = None,
    link: Any = (),
    op: Any = None,
    junit: Any = None,
    **options: Any,
) -> Any:
    from isokat.base.errors import InputError
    from isokat.base.files import require_own_paths
    from isokat.kat.leaks import find_leaks
    from isokat.kat.library.loading import Library

    __tracebackhide__ = True
    if op is not None and options.setdefault("ops", op) is not op:
        raise InputError("give op, or ops, and not both")
    if not isinstance(library, Library):
        library = Library(library, symbols, link)
    elif symbols or link:
        raise InputError("give symbols and link to the Library")
    if junit:
        require_own_paths([junit], [parameters, *library.paths])
    return _judged(find_leaks(parameters, library, **options), junit)


@pytest.fixture
def isokat_leaks() -> Callable[..., Any]:
    """Return `find_leaks`, failing the test with any verdict but NONE FOUND.

    It also takes the command's options by their names, such as `op`, `link` and `junit`.
    """
    return _leaks
