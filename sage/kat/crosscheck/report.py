"""What `crosscheck` found, as text, JSON and JUnit XML."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree import ElementTree

from isokat.base.tables import Table, Tabular
from isokat.kat.crosscheck.diagnosis import Diagnosis
from isokat.kat.crosscheck.traces import TraceReport
from isokat.kat.crosscheck.trials import FAULTS, INCIDENTS, Observation, Outcome, incident_of
from isokat.kat.wire import Json

VERSION = 1

_SHOWN = 5
_LISTED = 100
_WIDTH = 1200


def _plain(text: object, width: int = _WIDTH) -> str:
    """Return another program's text on one line of bounded length, without control characters."""
    whole = str(text)
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in whole[:width])
    return shown if len(whole) <= width else f"{shown}... ({len(whole)} characters)"


class Smallest(NamedTuple):
    """The simplest failure. `replay` sends it alone, and `rerun` checks its case again."""

    observation: Observation
    request: Json
    replay: str
    rerun: str | None
    trace: TraceReport | None = None


def _details(observation: Observation) -> list[str]:
    incident = incident_of(observation.reply)
    first = "; ".join(filter(None, (incident and observation.reply[incident], observation.remark)))
    return [*filter(None, [first]), *observation.evidence]


def _failure(observation: Observation) -> Json:
    trial, reply = observation.trial, observation.reply
    incident = incident_of(reply)
    differences = [] if incident else trial.differences(reply)
    return {
        "case": trial.name,
        "op": trial.op,
        "group": trial.group,
        "comment": trial.comment,
        "flags": list(trial.flags),
        "outcome": str(observation.outcome),
        "detail": "; ".join(_details(observation)),
        "differences": [{k: _plain(v) for k, v in d._asdict().items()} for d in differences],
    }


def _lines(observation: Observation) -> Iterator[str]:
    failure = _failure(observation)
    flags = f" [{', '.join(failure['flags'])}]" if failure["flags"] else ""
    where = f"{failure['op']}, case {failure['case']} ({failure['group']}: {failure['comment']})"
    yield f"{observation.outcome.label.upper()} {where}{flags}"
    yield from (f"  {_plain(line)}" for line in _details(observation))
    if not incident_of(observation.reply):
        for difference in observation.trial.differences(observation.reply):
            first, *rest = map(_plain, difference.lines())
            yield f"  {difference.field}: {first}"
            yield from (f"  {' ' * len(difference.field)}  {line}" for line in rest)


@dataclass(frozen=True, repr=False)
class Report(Tabular):
    """The result of `crosscheck`. It is true only if it `passed`.

    `groups` counts the outcomes of each operation's groups. `failures` holds the first of each
    operation's, which may be fewer than are counted. `unshown` says why a run is
    incomplete, and `exit_incident` says what was wrong with the program's exit. `field_functions`
    describes those of a library that were called directly.
    """

    set: str
    implementation: str
    encoding: str | None
    seed: str | None
    layers: Sequence[str]
    groups: Mapping[tuple[str, str], Counter[Outcome]]
    confirmed: Mapping[str, int]
    policies: Mapping[str, int]
    failures: Sequence[Observation]
    findings: Sequence[Diagnosis]
    smallest: Smallest | None
    notes: Sequence[str]
    unshown: Sequence[str] = ()
    exit_incident: str | None = None
    field_functions: Sequence[Json] = ()

    @property
    def operations(self) -> dict[str, Counter[Outcome]]:
        """The outcomes of each operation, from the lowest layer up."""
        found: dict[str, Counter[Outcome]] = {op: Counter() for op in self.layers}
        for (op, _), counts in self.groups.items():
            found[op] += counts
        return {op: counts for op, counts in found.items() if counts}

    @property
    def counts(self) -> dict[str, int]:
        """The number of cases with each outcome."""
        total = sum(self.groups.values(), Counter[Outcome]())
        return {str(outcome): total[outcome] for outcome in Outcome}

    @property
    def diagnoses(self) -> list[str]:
        """The stable names of the causes that match the answers."""
        return list(dict.fromkeys(finding.cause.name for finding in self.findings))

    @property
    def unexplained(self) -> int:
        """How many of the kept wrong answers no cause accounts for."""
        explained = {id(o) for finding in self.findings for o in finding.explained}
        return sum(o.failed and id(o) not in explained for o in self.failures)

    @property
    def lowest_failing_layer(self) -> str | None:
        """The lowest operation with a fault. A program that never answers has none."""
        if not self.counts[Outcome.PASSED] + self.counts[Outcome.FAILED]:
            return None
        return next((op for op, n in self.operations.items() if any(n[k] for k in FAULTS)), None)

    @property
    def status(self) -> int:
        """The exit status: 0 for PASS, 1 for FAIL and 2 for INCOMPLETE."""
        if self.exit_incident or any(self.counts[fault] for fault in FAULTS):
            return 1
        return 2 if self.unshown or not self.confirmed else 0

    @property
    def result(self) -> str:
        """The verdict: "PASS", "FAIL" or "INCOMPLETE"."""
        return ("PASS", "FAIL", "INCOMPLETE")[self.status]

    @property
    def passed(self) -> bool:
        """Whether nothing failed, and the run is complete."""
        return self.status == 0

    def __bool__(self) -> bool:
        return self.passed

    def _verdict(self) -> str:
        counts = ", ".join(f"{n} {Outcome(name).label}" for name, n in self.counts.items() if n)
        ending = ", and a fault when it exited" if self.exit_incident else ""
        return f"{self.result}: {counts or 'no cases'}{ending}"

    def _varied(self, limit: int) -> list[Observation]:
        """Return failures from as many groups and of as many kinds as the limit allows."""
        seen: Counter[object] = Counter()
        ranked = []
        for position, failure in enumerate(self.failures):
            kind = failure.trial.op, failure.trial.group, failure.outcome, *failure.trial.flags
            ranked.append((seen[kind], position))
            seen[kind] += 1
        return [self.failures[i] for i in sorted(i for _, i in sorted(ranked)[:limit])]

    def _conclusions(self) -> Iterator[str]:
        for (name, text), explained in self.findings:
            yield f"Likely cause, {name}: {text} Wrong answers explained: {len(explained)}."
        if self.unexplained:
            yield f"Wrong answers that no known cause explains: {self.unexplained}."
        if self.exit_incident:
            yield _plain(self.exit_incident)
        if self.status == 2:
            yield from (f"The run is incomplete: {_plain(claim)}." for claim in self.unshown)
        if self.lowest_failing_layer:
            yield f"The lowest layer that fails is {self.lowest_failing_layer}."
        if self.smallest:
            yield "The smallest failing input:"
            yield from _lines(self.smallest.observation)
            if self.smallest.trace:
                yield from map(_plain, self.smallest.trace.lines())
            yield f"Replay: {self.smallest.replay}"
            if self.smallest.rerun not in (None, self.smallest.replay):
                yield f"Check again: {self.smallest.rerun}"

    def tables(self) -> Sequence[Table]:
        always = (Outcome.PASSED, Outcome.FAILED)
        lacking = [op for op, n in self.operations.items() if n.total() == n[Outcome.UNSUPPORTED]]
        offered = {op: n for op, n in self.operations.items() if op not in lacking}
        columns = [x for x in Outcome if x in always or any(n[x] for n in offered.values())]
        rows = [(op, *(n[kind] for kind in columns)) for op, n in offered.items()]
        notes = [f"Unsupported, and so not checked: {', '.join(lacking)}."] if lacking else []
        notes += map(_plain, self.notes)
        notes += [f"Allowed difference ({n}): {why}." for why, n in self.policies.items()]
        notes += [line for failure in self._varied(_SHOWN) for line in _lines(failure)]
        shown = min(_SHOWN, len(self.failures))
        if (more := sum(self.counts[fault] for fault in FAULTS) - shown) > 0:
            notes.append(f"... and {more} more.")
        notes += [*self._conclusions(), self._verdict()]
        title = f"{_plain(self.implementation, 200)} on {self.set}"
        title += f", encoding {self.encoding}" if self.encoding else ""
        title += f", fresh cases from the seed {self.seed!a}" if self.seed is not None else ""
        return [Table(title, ("op", *(kind.label for kind in columns)), rows, notes)]

    def to_json(self) -> Json:
        """Return the report that `--json` prints."""
        trace = self.smallest.trace if self.smallest else None
        smallest = self.smallest and _failure(self.smallest.observation) | {
            "request": self.smallest.request,
            "expected": self.smallest.observation.trial.expected,
            "replay": self.smallest.replay,
            "rerun": self.smallest.rerun,
            "trace": trace and trace.values,
            "first_difference": trace and trace.divergence and trace.divergence.name,
        }
        return {
            "version": VERSION,
            "set": self.set,
            "implementation": self.implementation,
            "encoding": self.encoding,
            "seed": self.seed,
            "passed": self.passed,
            "result": self.result,
            "verdict": self._verdict(),
            "unshown": list(self.unshown),
            "exit_incident": self.exit_incident,
            "counts": self.counts,
            "operations": {
                op: {str(kind): n[kind] for kind in Outcome} for op, n in self.operations.items()
            },
            "policies": dict(self.policies),
            "diagnoses": self.diagnoses,
            "explanations": [
                {"name": name, "text": text, "wrong_answers": len(explained)}
                for (name, text), explained in self.findings
            ],
            "unexplained": self.unexplained,
            "lowest_failing_layer": self.lowest_failing_layer,
            "smallest": smallest,
            "failures": [_failure(failure) for failure in self._varied(_LISTED)],
            "field_functions": list(self.field_functions),
            "notes": list(self.notes),
        }

    def to_junit(self) -> str:
        """Return JUnit XML: a test for each group of cases, the verdict and the exit."""
        suite = ElementTree.Element("testsuite", name=f"isokat crosscheck {self.set}")
        for (op, group), counts in self.groups.items():
            attributes = {"classname": f"{self.set}.{op}", "name": _plain(group)}
            self._mark(ElementTree.SubElement(suite, "testcase", attributes), op, group, counts)
        for name, problem in (
            ("verdict", self.status == 2 and "; ".join([self._verdict(), *self.unshown])),
            ("exit", self.exit_incident),
        ):
            test = ElementTree.SubElement(suite, "testcase", classname=self.set, name=name)
            if problem:
                ElementTree.SubElement(test, "error", message=_plain(problem))
            elif name == "verdict" and not self.passed:
                ElementTree.SubElement(test, "skipped", message=self._verdict())
        ElementTree.SubElement(suite, "system-out").text = "\n".join(
            _plain(line, 10**4) for line in str(self).splitlines()
        )
        suite.set("tests", str(len(suite.findall("testcase"))))
        for attribute, tag in ("failures", "failure"), ("errors", "error"):
            suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
        root = ElementTree.Element("testsuites", dict(suite.attrib))
        suite.set("skipped", str(len(suite.findall("testcase/skipped"))))  # not allowed on the root
        root.append(suite)
        ElementTree.indent(root)
        return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'

    def _mark(
        self, test: ElementTree.Element, op: str, group: str, counts: Counter[Outcome]
    ) -> None:
        """Give a group's test the result of its worst outcome."""
        worst = next(kind for kind in (*INCIDENTS, *FAULTS, *Outcome) if counts[kind])
        message = ", ".join(f"{n} {kind.label}" for kind, n in counts.items())
        if worst is Outcome.PASSED:
            ElementTree.SubElement(test, "system-out").text = message
            return
        tag = "error" if worst in INCIDENTS else "failure" if worst in FAULTS else "skipped"
        members = [o for o in self.failures if (o.trial.op, o.trial.group) == (op, group)]
        lines = [line for member in members[:_SHOWN] for line in _lines(member)]
        element = ElementTree.SubElement(test, tag, type=str(worst), message=message)
        element.text = "\n".join(lines) or None
