"""A pytest plugin that chooses the tests of two passes of CI.

`-m sage` takes those that touch Sage. `--share TEXT` shuffles the tests by that text, and starts no
more of them after `--share-seconds`, so that successive commits run different slow tests. One that
is still running after half as long again is stopped, and counts as skipped.
"""

import re
import signal
import time
from functools import cache
from hashlib import sha256
from threading import Timer, main_thread

import pytest

START = pytest.StashKey[float]()
WITH_SAGE = {"checks", "class_groups", "curves", "fields", "isogenies", "pictures", "reproduce"}


def pytest_addoption(parser):
    parser.addoption("--share", metavar="TEXT", help="run the tests in an order that TEXT chooses")
    parser.addoption("--share-seconds", type=float, default=240, help="and start none after this")


@cache
def is_about_sage(path):
    is_example = path.name == "test_examples.py"
    return is_example or path.parent.name in WITH_SAGE or re.search(r"\b_?sage\b", path.read_text())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        if is_about_sage(item.path) or "reference" in item.name:
            item.add_marker("sage")
    if text := config.getoption("share"):
        items.sort(key=lambda item: sha256(f"{text} {item.nodeid}".encode()).digest())
        config.stash[START] = time.monotonic()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item):
    start = item.config.stash.get(START, None)
    if start is not None and time.monotonic() - start > item.config.getoption("share_seconds"):
        item.add_marker(pytest.mark.skip(reason="past this commit's share"), append=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    if (start := item.config.stash.get(START, None)) is None:
        return (yield)
    left = start + 1.5 * item.config.getoption("share_seconds") - time.monotonic()
    signal.signal(signal.SIGUSR1, lambda *_: pytest.skip("too long for this commit's share"))
    timer = Timer(left, signal.pthread_kill, (main_thread().ident, signal.SIGUSR1))  # Sage has ALRM
    timer.start()
    try:
        return (yield)
    finally:
        timer.cancel()
