"""Native threads change no answer, whoever else is running and however few cores there are."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from isokat.base.garbage import collected_on_this_thread
from isokat.base.randomness import Stream
from isokat.curves.strategy import evaluation_strategy, multiplication_strategy, optimal_strategy
from isokat.native import core

P434 = 2**216 * 3**137 - 1


def chain(loops, degree, strategy, pushed, jobs):
    """The formulas are polynomials, so any values serve."""
    stream = Stream("threads", degree)
    values = [(stream.below(P434), stream.below(P434)) for _ in range(pushed + 2)]
    K, *points = (loops.points([x]) for x in values[1:])
    curve = loops.curves(values[:1])
    image, images, refused = loops.chain(curve, K, degree, strategy.splits, points, jobs)
    return [loops.projective(T) for T in (image, *images)], refused


@pytest.mark.parametrize("degree", [2, 3, 4, 5, 7])
def test_every_kind_of_chain(degree):
    loops = core.SidhLoops(P434, packed=False)
    for steps in 1, 2, 3, 4, 5, 24:
        best = optimal_strategy(steps, 2, 1)
        for strategy in evaluation_strategy(steps), multiplication_strategy(steps), best:
            for pushed, jobs in (0, 2), (1, 3), (3, 2), (4, 5):
                expected = chain(loops, degree, strategy, pushed, 1)
                assert chain(loops, degree, strategy, pushed, jobs) == expected


def test_python_threads_share_the_loops():
    loops, strategy = core.SidhLoops(P434, packed=False), optimal_strategy(40, 2, 1)
    with collected_on_this_thread(), ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda jobs: chain(loops, 3, strategy, 3, jobs), [2, 3, 70] * 4))
    assert found == [chain(loops, 3, strategy, 3, 1)] * 12


FORKS_ON_ONE_CORE = """
import os
from isokat.protocols.sidh import SIDH

os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
threaded, expected = SIDH("esidh-p443", jobs=3), SIDH("esidh-p443").public_key("b", (5, 6))
wrong = 0
for _ in range(5):
    wrong += threaded.public_key("b", (5, 6)) != expected
    if not (child := os.fork()):  # the team still waits for its next task
        os._exit(threaded.public_key("b", (5, 6)) != expected)
    wrong += os.waitpid(child, 0)[1] != 0
raise SystemExit(wrong)
"""


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="cannot keep to one core")
def test_forks_on_one_core():
    environment = os.environ | {"ISOKAT_KERNEL": "portable"}  # the lanes would replace the threads
    command = [sys.executable, "-c", FORKS_ON_ONE_CORE]
    assert subprocess.run(command, env=environment, timeout=120).returncode == 0
