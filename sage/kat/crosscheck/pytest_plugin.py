"""The `isokat_crosscheck` fixture. pytest loads this for every suite, so it imports little."""

from collections.abc import Callable
from typing import Any

import pytest


@pytest.fixture
def isokat_crosscheck() -> Callable[..., Any]:
    """Return `isokat.kat.crosscheck.crosscheck`, failing the test with any report but a pass."""
    from isokat.kat.crosscheck.running import crosscheck

    def run(*arguments: Any, **options: Any) -> Any:
        report = crosscheck(*arguments, **options)
        if not report:
            pytest.fail(str(report), pytrace=False)
        return report

    return run
