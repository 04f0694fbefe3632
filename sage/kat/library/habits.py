"""Calls in place and from two threads. No interface promises either, but callers count on both."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from isokat.kat.library.calling import Function, Placement
from isokat.kat.library.interface import Bound, Specimen
from isokat.kat.process import IncidentError


def _bears_in_place(function: Function, samples: Sequence[Specimen], same: tuple[str, str]) -> bool:
    return all(x.is_met_by(function.send(x.call, Placement(same=same))) for x in samples)


def _bears_two_threads(function: Function, samples: Sequence[Specimen]) -> bool:
    """The threads have different inputs. For a verdict, a forgery also runs beside a valid one."""
    pair = first, _ = samples[0], samples[-1]
    answers = zip(pair, function.race([sample.call for sample in pair]), strict=True)
    if not all(sample.is_met_by(returned) for sample, results in answers for returned in results):
        return False
    if not first.forgeries or function.send(first.forgeries[0]).succeeded:
        return True
    valid, forged = function.race([first.call, first.forgeries[0]])
    return all(x.succeeded for x in valid) and not any(x.succeeded for x in forged)


def _habits(bound: Bound, function: Function) -> Iterator[tuple[str, Callable[[], bool]]]:
    """Yield each habit with its test, on the samples that the function gets right without it."""
    samples = bound.interface.samples(function, bound) if function.example else ()
    samples = [x for x in samples if (alone := function.attempt(x.call)) and x.is_met_by(alone)]
    if not samples:
        return
    for same in bound.interface.roles[function.role].in_place:
        if {*same} <= {*function.convention.arguments}:
            habit = f"in place, with {' = '.join(same)}"
            yield habit, partial(_bears_in_place, function, samples, same)
    yield "from two threads at once", partial(_bears_two_threads, function, samples)


def differences(bound: Bound, functions: Sequence[Function]) -> list[str]:
    """Return a sentence for each habit that a function does not bear, or one that none was found.

    It ends the hosts' processes, so that a crash or a sanitizer's report here counts for nothing.
    """
    sentences, is_tried = [], False
    for function in functions:
        for habit, bears in _habits(bound, function):
            is_tried = True
            try:
                difference = None if bears() else "gives a wrong answer"
            except IncidentError as incident:
                difference = incident.text[:300]
            if difference:
                function.host.close()
                sentences.append(
                    f"A difference, not a failure: called {habit}, {function.name} {difference}."
                )
    for host in bound.hosts:
        host.close()
    alike = ["Calls that overlap, in memory or in time, showed no difference."]
    return sentences or alike * is_tried
