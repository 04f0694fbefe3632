"""Telling two classes apart by their counts: first a suspicion, and then a proof on fresh calls.

A suspect is one number computed from a call's counts. To confirm it, a fair coin chooses the class
of each fresh call, and the suspect bets on that coin from the number alone. If the counts do not
depend on the secret, every bet is fair, whatever their law and whatever state the library keeps.
By Ville's inequality its wealth then ever grows k-fold with probability at most 1/k. So the way in
which suspects are chosen or dropped affects only how much is found.
"""

from collections import defaultdict
from collections.abc import Callable, Collection
from math import log
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from isokat.kat.leaks.counting import Branch, BranchCounts, BranchEdge

Floats = np.ndarray[Any, np.dtype[np.float64]]
TwoClasses = tuple[list[BranchCounts], list[BranchCounts]]

# Values of Student's t: to become a suspect, to do so by a single call, and to remain one.
_SUSPECT, _SUSPECT_AT_ONCE, _STILL_SUSPECT = 3.3, 8.0, 3.0
_LOSING, _STILL_SUSPECT_IF_LOSING = -2.5, 4.5  # a log of wealth, and the t that is needed below it
_LEAST_VARIANCE = 1e-9  # of a number that is scaled to variance 1 over both classes
_MOST_STAKED = 0.99
_PATIENCE = 8
_WEIGHT_OF_A_LOOP = 0.5
_FOLDS, _RIDGES, _CALLS_FOR_A_FIT = 8, (1e-3, 1e-1), 16


def _moments(first: Floats, second: Floats) -> tuple[Floats, Floats, Floats]:
    """Return each column's two means, and its variance within the classes."""
    squares = len(first) * first.var(0) + len(second) * second.var(0)
    variance = squares / max(1, len(first) + len(second) - 2) + _LEAST_VARIANCE
    return first.mean(0), second.mean(0), variance


def _student(first: Floats, second: Floats) -> Floats:
    low, high, variance = _moments(first, second)
    t: Floats = (high - low) / np.sqrt(variance * (1 / len(first) + 1 / len(second)))
    return t


def _ridge(first: Floats, second: Floats, penalty: float) -> Floats:
    """Return the weights of a linear discriminant."""
    rows, labels = np.vstack([first, second]), np.repeat([-1.0, 1.0], [len(first), len(second)])
    left, values, right = np.linalg.svd(rows - rows.mean(0), full_matrices=False)
    weights: Floats = right.T @ (values / (values**2 + penalty * len(rows)) * (left.T @ labels))
    return weights


def _held_out(first: Floats, second: Floats, penalty: float) -> list[Floats]:
    """Return each call's value under a discriminant that was fitted without it."""
    scores = [np.empty((len(first), 1)), np.empty((len(second), 1))]
    for fold in range(_FOLDS):
        held = slice(fold, None, _FOLDS)
        weights = _ridge(np.delete(first, held, 0), np.delete(second, held, 0), penalty)
        for score, rows in zip(scores, (first, second), strict=True):
            score[held, 0] = rows[held] @ weights
    return scores


class Confirmed(NamedTuple):
    """Branches that tell the classes apart on these `fresh` calls.

    If it `is_joint`, only many counts together did so, and the one branch weighs most in them.
    """

    branches: Collection[Branch]
    fresh: TwoClasses
    is_joint: bool


class Suspicion:
    """The numbers that seem to differ between two classes, at branches that are not yet `known`.

    They are each edge's count, its share of its branch's counts, and one discriminant of them all.
    `strength` is the largest t, or 0 if there is no suspect.
    """

    def __init__(self, calls: TwoClasses, known: Collection[Branch] = ()) -> None:
        edges = {edge for side in calls for counts in side for edge in counts}
        self._edges = sorted((x for x in edges if x.branch not in known), key=lambda x: x[:2])
        numbers = {x: k for k, x in enumerate(dict.fromkeys(x.branch for x in self._edges))}
        self._owners = np.array([numbers[edge.branch] for edge in self._edges], dtype=int)
        raw = [np.array([self._raw(counts) for counts in side]) for side in calls]
        both = np.vstack(raw)
        self._varying = np.flatnonzero(np.ptp(both, 0))
        self._centre, self._scale = both.mean(0)[self._varying], both.std(0)[self._varying]
        first, second = map(self._scaled, raw)
        self._branches = [self._edges[k % len(self._edges)].branch for k in self._varying]

        least = _SUSPECT if len(second) > 1 else _SUSPECT_AT_ONCE
        self._suspects = np.flatnonzero(abs(_student(first, second)) > least)
        self._values = [first[:, self._suspects], second[:, self._suspects]]
        self._weights = np.empty((len(self._varying), 0))
        if self._branches and min(map(len, calls)) >= _CALLS_FOR_A_FIT:
            with threadpool_limits(1):  # on a busy machine, threads make this 50 times slower
                self._add_discriminant(first, second)
        self.branches = {self._branches[k] for k in self._suspects}
        self.strength = float(abs(_student(*self._values)).max(initial=0))

    def _raw(self, counts: BranchCounts) -> Floats:
        own = np.array([counts.get(edge, 0) for edge in self._edges], dtype=float)
        totals = np.bincount(self._owners, own)[self._owners]
        return np.concatenate([own, own / np.maximum(totals, 1)])

    def _scaled(self, raw: Floats) -> Floats:
        scaled: Floats = (raw[..., self._varying] - self._centre) / self._scale
        return scaled

    def _add_discriminant(self, first: Floats, second: Floats) -> None:
        scores = {penalty: _held_out(first, second, penalty) for penalty in _RIDGES}
        best = max(_RIDGES, key=lambda penalty: _student(*scores[penalty])[0])
        if _student(*scores[best])[0] > _SUSPECT:
            weights = _ridge(first, second, best)
            self._weights = weights[:, None]
            self._values = [np.hstack(x) for x in zip(self._values, scores[best], strict=True)]
            self._heaviest = self._branches[np.argmax(weights * (second.mean(0) - first.mean(0)))]

    def confirm(
        self, fresh_call: Callable[[], tuple[int, BranchCounts]], chance: float, most: int
    ) -> Confirmed | None:
        """Bet on `most` calls, or on more while that pays. `fresh_call` also tosses the coin.

        If no count depends on the secret, something is confirmed with probability below `chance`.
        """
        values, fresh = [*self._values], (list[BranchCounts](), list[BranchCounts]())
        single = len(self._suspects)
        log_wealth = np.zeros(values[0].shape[1])
        goal, has_won = log(len(log_wealth) / chance), np.zeros(len(log_wealth), dtype=bool)
        made, last = 0, _PATIENCE * most
        while made < last:
            least = np.where(log_wealth < _LOSING, _STILL_SUSPECT_IF_LOSING, _STILL_SUSPECT)
            if (has_won | (abs(_student(*values)) <= least)).all():
                break
            low, high, variance = _moments(*values)
            coin, counts = fresh_call()
            scaled = self._scaled(self._raw(counts))
            seen = np.concatenate([scaled[self._suspects], (scaled * self._weights.T).sum(1)])
            log_odds = (high - low) * (seen - (low + high) / 2) / variance
            log_wealth += np.log1p((2 * coin - 1) * _MOST_STAKED * np.tanh(log_odds / 2))
            has_won |= log_wealth >= goal
            values[coin] = np.vstack([values[coin], seen])
            fresh[coin].append(counts)
            made += 1
            if has_won.any():  # the others get a little longer, and more if none has won alone
                last = min(last, made + made // 4 if has_won[:single].any() else 4 * made)
            elif made >= most and log_wealth.max() < 0:
                break
        if not has_won.any():
            return None
        alone = {self._branches[k] for k in self._suspects[has_won[:single]]}
        return Confirmed(alone or [self._heaviest], fresh, is_joint=not alone)


def telling_shares(edge: BranchEdge, fresh: TwoClasses) -> list[list[float]] | None:
    """Return an edge's share of its branch in each call, if its counts overlap and tell less."""
    ways = {x for side in fresh for counts in side for x in counts if x.branch == edge.branch}
    own, every = (
        [np.array([[sum(counts.get(x, 0) for x in edges)] for counts in side]) for side in fresh]
        for edges in ([edge], ways)
    )
    if edge.is_work or not all(fresh) or max(map(np.min, own)) > min(map(np.max, own)):
        return None
    shares = [a / np.maximum(b, 1) for a, b in zip(own, every, strict=True)]
    is_better = abs(_student(*shares)) > abs(_student(*own))
    return [side.ravel().tolist() for side in shares] if is_better else None


def _gap(a: float, b: float) -> float:
    return abs(a - b) / (a + b) if a + b else 0


def likeliest_causes(confirmed: Confirmed) -> list[tuple[float, BranchEdge]]:
    """Give each branch a score from 0 to 1 and its most telling edge, the highest score first.

    A cause is reached about as often in both classes, and goes other ways. If it is a loop's test,
    it is left as often. What merely follows from a cause is reached more often in one class, and
    goes the same ways. A rare branch wins a tie.
    """
    means: dict[Branch, dict[BranchEdge, list[float]]] = defaultdict(dict)
    for edge in {edge for side in confirmed.fresh for counts in side for edge in counts}:
        if edge.branch in confirmed.branches:
            sides = ([counts.get(edge, 0) for counts in side] or [0] for side in confirmed.fresh)
            means[edge.branch][edge] = [*map(fmean, sides)]
    ranked = []
    for edges in means.values():
        A, B = (sum(x[k] for edge, x in edges.items() if not edge.is_work) for k in (0, 1))
        turn = max(_gap(a * B, b * A) for a, b in edges.values())
        telling = max(edges, key=lambda edge: (_gap(*edges[edge]), edge.is_work, edge.what))
        as_loop = max(1 - _gap(*pair) for edge, pair in edges.items() if not edge.is_work)
        evenness = max(1 - _gap(A, B), _WEIGHT_OF_A_LOOP * as_loop)
        ranked.append((-round(turn * evenness, 9), A + B, telling.branch, telling))
    return [(-score, edge) for score, _, _, edge in sorted(ranked)]
