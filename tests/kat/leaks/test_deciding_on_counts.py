"""The statistics, on counts that are drawn here."""

import random

from isokat.kat.leaks.counting import Branch, BranchEdge
from isokat.kat.leaks.deciding import Confirmed, Suspicion, likeliest_causes, telling_shares


def as_counts(*pairs):
    return {
        BranchEdge(Branch("file", offset), what): count
        for offset, pair in enumerate(pairs)
        for what, count in zip(("taken", "not taken"), pair, strict=False)
    }


def confirmed(screened, fresh, seed, chance=1e-6, calls=64):
    """`screened(random, class)` and `fresh(random, class)` give the counts of a call."""
    source = random.Random(seed)
    suspicion = Suspicion([[screened(source, side) for _ in range(calls)] for side in (0, 1)])

    def fresh_call():
        coin = source.randrange(2)
        return coin, fresh(source, coin)

    return suspicion.strength and suspicion.confirm(fresh_call, chance, 256)


def test_the_stated_chance_of_a_false_alarm_holds_after_any_suspicion():
    def misleading(source, side):
        return as_counts([side], [2 * side + source.randrange(2)])

    def innocent(source, side):
        return as_counts([source.randrange(2)], [int(source.paretovariate(1))])

    alarms = sum(bool(confirmed(misleading, innocent, k, 0.2, calls=4)) for k in range(200))
    assert 0 < alarms <= 0.2 * 200
    assert not any(confirmed(misleading, innocent, k, calls=4) for k in range(50))


def test_ranges_that_overlap_are_told_apart():
    def shifted(source, side):
        return as_counts([round(source.gauss(100 + 10 * side, 10))], [source.randrange(9)])

    for seed in range(5):
        found = confirmed(shifted, shifted, seed)
        assert [x.offset for x in found.branches] == [0] and not found.is_joint


def test_a_difference_that_noise_hides_in_each_count_is_found_jointly():
    def hidden(source, side):
        a, b = source.randrange(1000), source.randrange(1000)
        return as_counts([a], [b], [a + b + 40 * side])

    assert confirmed(hidden, hidden, 0).is_joint


def test_the_cause_comes_before_what_follows_from_it():
    # A fixed loop, a rare branch within the skipped work, and the branch that skips it.
    fresh = [as_counts((70, 10), (0, 1), (9, 1))], [as_counts((700, 100), (1, 9), (0, 10))]
    causes = likeliest_causes(Confirmed({edge.branch for edge in fresh[0][0]}, fresh, False))
    assert [edge.branch.offset for _, edge in causes] == [2, 1, 0]
    assert (causes[0][0], causes[-1][0]) == (1, 0)


def test_a_loop_that_is_left_as_often_comes_before_the_work_in_it():
    # The work's own loop, and the loop whose length is secret.
    fresh = [as_counts((0, 0), (0, 1))], [as_counts((800, 100), (100, 1))]
    causes = likeliest_causes(Confirmed({edge.branch for edge in fresh[0][0]}, fresh, False))
    assert causes[0][1].branch.offset == 1 and causes[0][0] > 0.4


def test_shares_are_given_where_counts_overlap():
    [edge] = as_counts([1])
    overlapping = [[as_counts((length * n, n)) for n in (2, 5)] for length in (3, 4)]
    assert telling_shares(edge, overlapping) == [[0.75, 0.75], [0.8, 0.8]]
    assert telling_shares(edge, [[as_counts((3, 1))] * 2, [as_counts((4, 1))] * 2]) is None
