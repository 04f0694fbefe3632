"""Finding how each function is called, by trying its conventions on samples.

A convention that gives a right answer is the function's. If none does, either the function is
wrong or it is called in a way that we do not know. It is taken for wrong, and so checked, only if
its name fixes the convention or it behaves as the convention says. Else it is left unchecked.
"""

import re
import signal
from collections.abc import Sequence
from dataclasses import replace

from isokat.kat.library.calling import Call, Function, Placement, Returned, Success
from isokat.kat.library.host import Host
from isokat.kat.library.interface import Bound, Specimen
from isokat.kat.library.names import Certainty, Nominee, listed, words_of
from isokat.kat.process import TIMED_OUT, IncidentError

_MAX_TIME_OUTS = 2
_SLACK = 3  # the last bytes of an output may equal the noise that they replace


def fills(returned: Returned, name: str, size: int) -> bool:
    """Tell whether an output was written up to that size, and no further."""
    return size - min(_SLACK, size - 1) <= returned.written[name] <= size


def initializers(own_words: str, symbols: Sequence[str]) -> list[str]:
    """Return the functions that a library may want called first."""
    return [x for x in symbols if re.search(rf"({own_words})\d*_init$", words_of(x))]


class _Prober:
    """The trials of one function. `usual` is that function under its likeliest convention."""

    def __init__(self, bound: Bound, host: Host, candidate: Nominee, origin: str) -> None:
        self.bound, self.host, self.candidate = bound, host, candidate
        _, symbol, words, role, stem, _ = candidate
        # The conventions in each list differ only in the sign of success.
        self._alike: dict[tuple[str, str | None], list[Function]] = {}
        for convention in bound.interface.conventions(role, words, bound):
            function = Function(host, symbol, origin, role, stem, convention)
            self._alike.setdefault((convention.order, convention.layout), []).append(function)
        self.usual = min((alike[0] for alike in self._alike.values()), key=self._is_unusual)
        self._answers: list[tuple[Function, Specimen, Returned]] = []
        self._incidents: list[IncidentError] = []
        self._exits: set[int | None] = set()

    @property
    def calls(self) -> int:
        """The number of samples that were sent."""
        return len(self._answers) + len(self._incidents)

    def _is_unusual(self, function: Function) -> bool:
        return not self.bound.interface.is_usual(self.candidate.words, function.convention)

    def _send(self, function: Function, sample: Specimen) -> Returned | None:
        if sum(incident.kind == TIMED_OUT for incident in self._incidents) >= _MAX_TIME_OUTS:
            return None
        try:
            returned = function.send(sample.call)
        except IncidentError as incident:
            self._incidents.append(incident)
            self._exits.add(self.host.exit_status)
            return None
        self._answers.append((function, sample, returned))
        return returned

    def _signed(self, function: Function, returned: Returned) -> Function:
        """Take the sign by which a call that gave outputs succeeded."""
        alike = self._alike[function.convention.order, function.convention.layout]
        holding = (x for x in alike if x.convention.success.holds(returned.status))
        found = next(holding, function)
        is_refusal = found.convention.success is Success.VOID and returned.status == -1
        return function if is_refusal else found

    def _right_one(self, alike: Sequence[Function], sample: Specimen) -> Function | None:
        returned = self._send(alike[0], sample)
        if not returned or not sample.is_right(returned):
            return None
        if returned.outputs:
            return replace(self._signed(alike[0], returned), example=returned)
        # A verdict is right only if a forgery gets the other one.
        for function in (x for x in alike if x.convention.success.holds(returned.status)):
            if any((x := function.attempt(call)) and not x.succeeded for call in sample.forgeries):
                return replace(function, example=returned)
        return None

    def _search(self) -> Function | None:
        for number in 0, 1:
            for alike in self._alike.values():
                for sample in self.bound.interface.samples(alike[0], self.bound)[number:][:1]:
                    if function := self._right_one(alike, sample):
                        return function
        return None

    def find_right(self) -> Function | None:
        """Return the function under a convention that gives a right answer."""
        if found := self._search():
            return found
        host, own = self.host, self.bound.interface.own_words
        if host.initializer is None and (first := initializers(own, [*host.functions])[:1]):
            host.restart_with(first[0])
            if found := _Prober(self.bound, host, self.candidate, self.usual.origin)._search():
                self.bound.notes.append(f"{listed(first)}() is called first.")
                return found
            host.restart_with(None)
        return None

    def _gives_outputs(self, sample: Specimen, returned: Returned, or_nothing: bool) -> bool:
        """Tell whether each output has the size that it should."""
        open_ended, rooms = self.bound.interface.open_ended, sample.call.outputs
        return not returned.damage and all(
            returned.lengths[name] <= rooms[name]
            if name in returned.lengths
            else name in open_ended or fills(returned, name, rooms[name])
            for name in returned.outputs
            if returned.written[name] or not or_nothing
        )

    def _behaves(self, function: Function, sample: Specimen, returned: Returned) -> bool:
        """Tell whether it takes and gives exactly as many bytes as the convention says."""
        call = sample.call
        if not self._gives_outputs(sample, returned, or_nothing=False):
            return False
        try:
            function.guarded(call)
        except IncidentError:
            return False
        # A verdict may be reached early. A refusal of a misplaced input is not the whole work.
        sized = [name for name in call.inputs if name not in self.bound.interface.open_ended]
        for name in sized if returned.outputs else sized[:1]:
            if function.attempt(call, Placement([name], alignment=1, shortened=name)):
                return False
        return _takes_no_more(function, call)

    def _always_succeeds(self) -> bool:
        success, answers = self.usual.convention.success, self._answers
        return (
            not self._incidents
            and all(success.holds(returned.status) for _, _, returned in answers)
            and all(self._gives_outputs(sample, x, or_nothing=True) for _, sample, x in answers)
            and _takes_no_more(answers[0][0], answers[0][1].call)
        )

    def _as_it_behaves(self, may_be_idle: bool) -> Function | None:
        """Return it under a convention that it keeps, or the usual one if it says yes to all."""
        likeliest_first = sorted(self._answers, key=lambda answer: self._is_unusual(answer[0]))
        for function, sample, returned in likeliest_first:
            if self._behaves(function, sample, returned):
                return self._signed(function, returned) if returned.outputs else function
        return self.usual if may_be_idle and self._always_succeeds() else None

    def settle(self, has_right_twin: bool) -> None:
        """Bind a function that gave no right answer, if that shows it wrong. Else say why not.

        It `has_right_twin` if its name gave a right answer in another image, so that this image may
        be another set's, or wrongly put together.
        """
        bound, certainty = self.bound, self.candidate.certainty
        if has_right_twin:
            certainty = (
                Certainty.STRAY if self.host.image.is_guess else min(certainty, Certainty.PLAIN)
            )
        gives_verdicts = not any(returned.outputs for _, _, returned in self._answers)
        may_be_idle = certainty is Certainty.PLAIN or (
            certainty is Certainty.STRAY and gives_verdicts
        )
        if not self._answers and self._exits <= {-signal.SIGILL}:
            illegal = "an instruction that this processor lacks"
            lacking = illegal if self._exits else "no keypair function that works"
            bound.give_up(self.usual, f"it has {lacking}")
        elif certainty is Certainty.FIXED:
            bound.functions.append(self.usual)
        elif (function := self._as_it_behaves(may_be_idle)) and certainty:
            bound.functions.append(function)
        elif function or self.candidate.certainty:
            how = f" (under one, it {self._incidents[0].text[:200]})" if self._incidents else ""
            bound.give_up(
                self.usual, f"no calling convention that we know gives a right answer{how}"
            )


def _takes_no_more(function: Function, call: Call) -> bool:
    """Tell whether it ignores any arguments beyond the convention's. Its answers may be random."""
    first, other, again = (function.attempt(call, Placement(filler=k)) for k in (0, 1, 0))
    return bool(first and other and again) and (first == other or first != again)


def bind(bound: Bound, found: Sequence[tuple[Host, Nominee, str]]) -> None:
    """Add each function to `bound`, or say there why not. Each comes with its `origin`."""
    for role in bound.interface.roles:
        wrong = []
        for host, candidate, origin in found:
            if candidate.role == role:
                probe = _Prober(bound, host, candidate, origin)
                bound.tried.append(probe.usual)
                if function := probe.find_right():
                    bound.functions.append(function)
                else:
                    wrong.append(probe)
                if not function or probe.calls > 1:
                    host.close()  # a wrong call may have harmed its memory
        right = {function.symbol for function in bound.with_role(role)}
        for probe in wrong:
            probe.settle(probe.candidate.symbol in right)
            probe.host.close()
    bound.interface.review(bound)
