"""The check of a library's own field functions, and its part of the report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from isokat.backends.line import prime_line, quadratic_line
from isokat.kat.crosscheck.library.binding import Binding
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.report import Report, Smallest
from isokat.kat.crosscheck.sending import Examination
from isokat.kat.crosscheck.tally import OperationProgress
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial
from isokat.kat.field.recipe import ARITY, Components
from isokat.kat.field.selected import degree_of
from isokat.kat.library.field.checking import Scorecard, Slip, check, portions
from isokat.kat.library.field.limbs import Limbs
from isokat.kat.library.field.names import FIELD_WORDS, PRODUCTS, FieldName
from isokat.kat.library.field.probing import FieldProber
from isokat.kat.library.field.routines import Routine, StoredOperands, over_integers
from isokat.kat.library.host import Host
from isokat.kat.library.names import listed
from isokat.kat.library.probing import initializers
from isokat.kat.library.symbols import source_name
from isokat.kat.table import Operation
from isokat.kat.wire import INTEGER, PAIR, Json

CASE = "field-"
"""With a function's symbol after it, the name of that function's cases."""

_LAYERS = ("base", "field", "quadratic")
_RING = ("add", "sub", *PRODUCTS)
_ADVICE = (
    "To have it checked, give --library an archive, an object or an unstripped library in which "
    "functions such as fp_mul(c, a, b) are not inlined, or answer field_mul in an adapter."
)


def is_wanted(plan: Plan, cases: int) -> bool:
    """Tell whether a run's options leave any call of a field function."""
    return (
        cases > 0
        and not plan.waives(["Carry"])
        and (plan.ops is None or any(op.partition("_")[0] in _LAYERS for op in plan.ops))
        and (plan.cases is None or any(case.startswith(CASE) for case in plan.cases))
    )


class ArithmeticCheck:
    """Probes the field functions of a session's library, and gives them `cases` operands."""

    def __init__(self, session: Binding, plan: Plan, cases: int, timeout: float) -> None:
        self._bound, self._plan, self._timeout = session.bound, plan, timeout
        self._p, self._unrecognised = session.scheme.parameters.p, list[FieldName]()
        session.finish()
        routines = [x for host, names in self._bound.field_names for x in self._find(host, names)]
        degrees = (routine.limbs.degree for routine in routines)
        self._degree = degree_of(session.scheme.parameters) or max(degrees, default=1)
        chosen = [x for x in routines if plan.ops is None or self._op(x) in plan.ops]
        self._is_empty, self._cards = not routines, list[Scorecard]()
        for portion in portions(chosen, cases):
            if own := [x for x in portion.routines if plan.wants_case(self._op(x), _case(x))]:
                self._cards += check(portion._replace(routines=own), plan.seed or "", timeout)
        self._cards.sort(key=lambda card: self.layers.index(self._op(card.routine)))
        for host, _ in self._bound.field_names:
            host.close()

    def _find(self, host: Host, names: Sequence[FieldName]) -> list[Routine]:
        copies = Counter(name.symbol for _, others in self._bound.field_names for name in others)
        first = initializers(f"{FIELD_WORDS}|{self._bound.interface.own_words}", [*host.functions])
        for initializer in dict.fromkeys([host.initializer, *first[:1]]):
            host.restart_with(initializer)
            prober = FieldProber(host, self._p, self._timeout)
            for name in names:
                prober.probe(name, f" of {host.image.label}" * (copies[name.symbol] > 1))
            if any(routine.name.op in PRODUCTS for routine in prober.routines):
                break
        host.close()  # a wrong call may have harmed its memory
        self._unrecognised += prober.unrecognised
        return prober.routines

    @property
    def layers(self) -> list[str]:
        """The names that a routine's operation may have, from the lowest layer up."""
        return [f"{layer}_{op}" for layer in _LAYERS for op in ARITY]

    def _op(self, routine: Routine) -> str:
        return f"{_LAYERS[1 + routine.limbs.degree - self._degree]}_{routine.name.op}"

    def count_in(self, run: Examination) -> None:
        """Count each routine's cases as a group, in place of the stored ones that it cannot get."""
        tally = run.tally
        ops = {self._op(card.routine) for card in self._cards}
        for key in [key for key in tally.groups if key[0] in ops]:
            del tally.groups[key]
        for card in self._cards:
            op, right = self._op(card.routine), card.cases - card.wrong
            counts = Counter({Outcome.PASSED: right, Outcome.FAILED: card.wrong})
            if card.first and card.first.incident:
                counts[Outcome.FAILED] -= 1
                counts[Outcome(card.first.incident.kind)] += 1
            tally.groups[op, card.routine.label] += counts
            tally.confirmed[op] += right
            tally.progress[op] = OperationProgress({"output"}, card.cases, right > 0)
            run.sent.add(_case(card.routine))

    def added_to(self, report: Report, session: Binding, rerun: list[str]) -> Report:
        """Return the report with the routines, and with their failures before all others."""
        failures = [self._observation(card, card.first) for card in self._cards if card.first]
        smallest = report.smallest
        if failures:
            trial = failures[0].trial
            replay = session.replay(failures[0], [*rerun, f"--case={trial.name}"], [trial.name])
            smallest = Smallest(failures[0], session.request(trial, 1), *replay)
        return replace(
            report,
            layers=[*dict.fromkeys([*self.layers, *report.layers])],
            failures=[*failures, *report.failures],
            smallest=smallest,
            notes=[*report.notes, *self._notes()],
            unshown=[*report.unshown, *self._unshown()],
            field_functions=[self._entry(card) for card in self._cards],
        )

    def _notes(self) -> Iterator[str]:
        if self._cards:
            yield "Field functions:"
        for card in self._cards:
            routine, outcome = card.routine, f"wrong on {card.wrong} of " * bool(card.wrong)
            arguments = ", ".join(routine.order.split())
            half = "" if routine.half is None else f", {('real', 'imaginary')[routine.half]} part"
            yield (
                f"  {source_name(routine.name.symbol)}({arguments}){routine.origin}: "
                f"{self._op(routine)}{half}, {routine.limbs}, "
                f"R = 2^{routine.shift}, results below {card.reach if card.reach > 1 else ''}p; "
                f"{outcome}{card.cases} cases"
            )
        yield from (f"No field function was called in it: {x}" for x in self._bound.field_problems)
        if others := [name.symbol for name in self._unrecognised]:
            yield f"Not recognised as this field's, and so not checked: {listed(others, 20)}."
        if self._is_empty:
            yield f"Its field arithmetic was not checked. {_ADVICE}"
        elif not self._bound.tried:
            yield "Only its field arithmetic was checked: it has no function of the protocol."

    def _unshown(self) -> Iterator[str]:
        for card in self._cards:
            if card.is_unsteady:
                yield f"{card.routine.label} went wrong, but not again on the same operands"
        products = [name.symbol for name in self._unrecognised if name.op in PRODUCTS]
        is_narrowed = self._plan.ops is not None or self._plan.cases is not None
        has_product = any(card.routine.name.op in PRODUCTS for card in self._cards)
        if products and not (self._bound.tried or has_product or is_narrowed):
            yield f"none of {listed(products)} multiplies modulo this set's prime"
        elif not (self._bound.tried or is_narrowed) and (gaps := [*self._gaps()]):
            yield (
                f"by name, {listed(gaps)} should belong to this field, but gave too few right "
                "answers to be recognised. Mend that, or choose the other functions with --op"
            )

    def _gaps(self) -> Iterator[str]:
        """Name the kin of checked functions that may be plainly wrong, and have no stand-in."""
        routines = [card.routine for card in self._cards]
        checked = {(x.name.op, x.name.is_quadratic) for x in routines}
        for name in self._unrecognised:
            is_needed = name.op in _RING and (name.op, name.is_quadratic) not in checked
            if is_needed and any(name.is_kin_of(x.name) for x in routines):
                yield name.symbol

    def _entry(self, card: Scorecard) -> Json:
        routine, limbs = card.routine, card.routine.limbs
        return {
            "function": routine.label,
            "op": self._op(routine),
            "arguments": routine.order.split(),
            "words": limbs.count,
            "word_bytes": limbs.size,
            "radix_bits": limbs.radix_bits,
            "montgomery_bits": routine.shift,
            "cases": card.cases,
            "wrong": card.wrong,
        }

    def _observation(self, card: Scorecard, slip: Slip) -> Observation:
        """State a slip as a case of plain values, with the stored words as its evidence."""
        routine, op = card.routine, self._op(card.routine)
        named = dict(zip("ab", slip.operands, strict=False))
        due = _due(routine, slip.operands)
        inputs = dict.fromkeys(named, PAIR if routine.limbs.stride else INTEGER)
        operation = Operation(op, inputs, {"c": PAIR if due[1:] else INTEGER}, dict)
        plain = {name: _plain(routine, parts) for name, parts in named.items()}
        expected = operation.write_reply({"c": _plain(routine, due)})
        labels = _case(routine), routine.label, "edge operands", ["Carry"]
        trial = Trial(*labels, operation, operation.write_input(plain), expected, plain)
        evidence = [x for name, parts in named.items() for x in _shown(routine.limbs, name, parts)]
        if incident := slip.incident:
            reply: Json = {incident.kind: f"{routine.label}: {incident.text}"}
            return Observation(trial, reply, Outcome(incident.kind), evidence=evidence)
        found = routine.result_limbs.unpack(slip.result)
        reply = operation.write_reply({"c": _plain(routine, found)})
        remark = f"in {routine.label}: {_wrong_word(routine, card.reach, found, due)}"
        evidence += _shown(routine.limbs, "c", found)
        return Observation(trial, reply, Outcome.FAILED, remark, evidence)


def _case(routine: Routine) -> str:
    return CASE + routine.name.symbol


def _plain(routine: Routine, stored: Components) -> int | Components:
    parts = tuple(x * pow(2, -routine.shift, routine.p) % routine.p for x in stored)
    return parts if parts[1:] else parts[0]


def _due(routine: Routine, operands: StoredOperands) -> Components:
    """Return the right result as it is stored, in [0, p)."""
    p, op, scale = routine.p, routine.name.op, 1
    if op in ("invert", "sqrt"):
        line = (quadratic_line if routine.limbs.stride else prime_line)(p, "native")
        function = getattr(line, "invert" if op == "invert" else "square_root")
        value = function(_plain(routine, operands[0]))
        whole, scale = value if routine.limbs.stride else (value,), 2**routine.shift
    else:
        whole = over_integers(op, operands)
        scale = pow(2, -routine.shift, p) if op in PRODUCTS else 1
    return tuple(int(x) * scale % p for x in routine.own_part(whole))


def _part_names(name: str, parts: Components) -> list[str]:
    return [f"{name}.real", f"{name}.imaginary"] if parts[1:] else [name]


def _shown(limbs: Limbs, name: str, parts: Components) -> Iterator[str]:
    digits = -(-limbs.width // 4)
    for label, x in zip(_part_names(name, parts), parts, strict=True):
        words = " ".join(f"{word:0{digits}x}" for word in limbs.words(x))
        yield f"stored {label}, from word 0 up: {words}"


def _wrong_word(routine: Routine, reach: int, found: Components, due: Components) -> str:
    """Name the lowest wrong word, against the nearest of the values that would be right."""
    p, words = routine.p, routine.limbs.words
    label, x, right = next(
        (label, x, y)
        for label, x, y in zip(_part_names("c", found), found, due, strict=True)
        if (x - y) % p
    )
    signs = (1, -1) if routine.name.op == "sqrt" else (1,)
    multiples = {0, *range(max(0, x // p - 1), min(reach + 1, x // p + 2))}
    values = (
        y for sign in signs for k in sorted(multiples) if (y := sign * right % p + k * p) != x
    )
    pairs = ([*enumerate(zip_longest(words(x), words(y)))] for y in values)
    wrong = min(([(k, a, b) for k, (a, b) in own if a != b] for own in pairs), key=len)
    (index, word, right_word), more = wrong[0], len(wrong) - 1
    others = f", and {more} higher words differ too" if more else ""
    return f"word {index} of {label} is {word:#x}, and should be {right_word:#x}{others}"
