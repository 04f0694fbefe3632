import signal
from itertools import islice

import pytest
from hypothesis import HealthCheck, settings

from isokat.families.yoo.cases import every_bit
from isokat.kat.table import scheme_for
from isokat.native import core

pytest_plugins = ["support.selection"]

_FLIPS = every_bit._every_bit

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(params=["native", "reference"])
def backend(request):
    return request.param


@pytest.fixture(params=core.KERNELS)
def kernel(request, monkeypatch):
    """Force each native kernel in turn, for objects made inside the test."""
    if request.param not in core.available_kernels():
        pytest.skip(f"this CPU cannot run the {request.param} kernel")
    monkeypatch.setenv("ISOKAT_KERNEL", request.param)
    scheme_for.cache_clear()
    yield request.param
    scheme_for.cache_clear()


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keep the commands' journals out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def signals_reach_children():
    """Children inherit an ignored signal, as under `nohup` or `&`, but not an idle handler."""
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(autouse=True)
def fewer_flipped_bits(request, monkeypatch):
    """Send a sample of the 10,000 flips of a toy signature, unless a test is marked `every_bit`."""
    if not request.node.get_closest_marker("every_bit"):
        monkeypatch.setattr(every_bit, "_every_bit", lambda forger: islice(_FLIPS(forger), 16))
