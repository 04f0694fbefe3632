"""dCTIDH's groups of test cases, from the field up. A full-size set has few, as each is large."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import combinations, islice, product

from isokat.base.randomness import Stream
from isokat.curves.dctidh_layout import Choice
from isokat.families.dctidh.cases.invalid import invalid_publics, invalid_secrets
from isokat.families.dctidh.cases.samples import Samples
from isokat.kat import layers, zero_bytes
from isokat.kat.table import Case, Group, RandomGroup
from isokat.kat.wire import INTEGER
from isokat.protocols.dctidh import DCTIDH
from isokat.protocols.dctidh.keys import encode_curve

_TOY_CASES = 128
_SEARCHED_SLOTS = 16


def groups(dctidh: DCTIDH) -> list[Group | RandomGroup]:
    """Return the groups, in the order of the operations."""
    cases = _Cases(dctidh)
    field = layers.field_groups(dctidh, INTEGER)
    if not cases.is_toy:
        field = [replace(group, cases=partial(_thinned, group.cases)) for group in field]
    count = 16 if cases.is_toy else 1
    listed: list[Group | RandomGroup] = [
        *field,
        Group("ladder", "x([m]P)", cases.ladders),
        Group("isogeny", "the degrees at the ends of slots", cases.isogenies),
        Group("seed_points", "Elligator", cases.seed_points),
        Group("least_seed", "the least good seed", cases.least_seeds),
        Group("exponents", "what a key applies", cases.exponents),
        Group("validate", "valid keys", cases.valid_keys),
        Group("validate", "invalid keys", cases.invalid_keys),
        Group("validate", "long seeds", cases.long_seeds),
        Group("public_key", "chosen keys", cases.public_keys),
        Group("public_key", "invalid secret keys", cases.bad_secrets),
        RandomGroup("public_key", "random keys", cases.random_public_keys, count, chunk=4),
        Group("shared_secret", "chosen keys", cases.shared_secrets),
        Group("shared_secret", "invalid keys", cases.bad_exchanges),
        Group("shared_secret", "long seeds", cases.long_seed_exchanges),
        RandomGroup("shared_secret", "random exchanges", cases.random_exchanges, count, chunk=4),
    ]
    if zero_bytes.has_zero_byte_cases(dctidh.parameters):
        listed += [
            Group("public_key", "zero bytes", cases.zero_byte_keys),
            Group("shared_secret", "zero bytes", cases.zero_byte_exchanges),
        ]
    return listed


def _thinned(cases: Callable[[Stream], Iterable[Case]], stream: Stream) -> list[Case]:
    """Keep about five cases, and the first that is invalid."""
    every = list(cases(stream))
    valid, invalid = ([c for c in every if c.valid is kind] for kind in (True, False))
    return valid[:: max(1, len(valid) // 4)] + invalid[:1]


class _Cases(Samples):
    @cached_property
    def _peer(self) -> tuple[int, int]:
        return self.curve, self.known.least if self.known else self.seed(self.curve)

    def ladders(self, stream: Stream) -> Iterator[Case]:
        A, x, ell = self.curve, stream.between(2, self.p - 2), self.parameters.primes[-1]
        yield Case("the largest prime", {"A": A, "m": ell, "x": x})
        yield Case("a random scalar", {"A": A, "m": stream.between(1, self.p), "x": x})
        yield Case("p + 1", {"A": A, "m": self.p + 1, "x": x}, ["Infinity"], pinned={"x": None})

    def isogenies(self, stream: Stream) -> Iterator[Case]:
        slots, A, p = self.layout.slots, self.curve, self.p
        ends = slots[0].lo, slots[0].hi, slots[len(slots) // 4].lo, slots[-1].hi
        for ell in self.parameters.primes if self.is_toy else dict.fromkeys(ends):
            kernel = None
            while kernel is None:
                kernel = self.line.ladder(A, (p + 1) // ell, stream.below(p))
            given = {"A": A, "degree": ell, "kernel": kernel, "points": [stream.below(p)]}
            yield Case(f"degree {ell}", given)

    def seed_points(self, stream: Stream) -> Iterator[Case]:
        yield Case("the start", {"A": 0, "u": self.parameters.base_seed % self.p})
        by_order = {}
        for u in range(2, min(self.p - 1, 34)):
            plus, _ = self.loops.points(self.curve, u)
            by_order[plus * (u * u - 1) % self.p == self.curve] = u
        for is_plus, u in by_order.items():
            side = "curve" if is_plus else "twist"
            yield Case(f"A / (u^2 - 1) lies on the {side}", {"A": self.curve, "u": u})
        yield Case("a long seed", {"A": self.curve, "u": stream.between(2, min(self.p - 2, 2**63))})

    def least_seeds(self, stream: Stream) -> Iterator[Case]:
        yield Case("the start", {"A": 0})
        yield Case("one step from the start", {"A": self.curve}, pinned={"u": self._peer[1]})
        for _ in range(8 if self.is_toy else 0):
            yield Case("a random curve", {"A": self.act(0, self.random_key(stream))})

    def _keys(self) -> Iterator[tuple[str, list[Choice], list[str]]]:
        """Yield the edge keys and, for a toy, every pattern of directions and choice of primes."""
        yield from self.edge_keys()
        if not self.is_toy:
            return
        slots = self.layout.slots
        for signs in islice(
            product((1, -1, 0)[: 3 - self.layout.hardened], repeat=len(slots)), _TOY_CASES
        ):
            primes = [(slot.lo, slot.hi)[slot.batch != slots[0].batch] for slot in slots]
            yield f"signs {list(signs)}", list(map(Choice, primes, signs)), []
        choices = product(*(combinations(b.primes, b.slots) for b in self.layout.batches))
        for chosen in islice(choices, _TOY_CASES):
            primes = [ell for part in chosen for ell in part]
            yield f"primes {primes}", [Choice(ell, 1) for ell in primes], []

    def _keyed(
        self, keys: Iterable[tuple[str, list[Choice], list[str]]], **more: bytes
    ) -> list[Case]:
        """Return a case for each distinct key."""
        cases: dict[bytes, Case] = {}
        for comment, key, flags in keys:
            given = {"secret": self.secret(key), **more}
            cases.setdefault(given["secret"], Case(comment, given, flags + self.sign_flags(key)))
        return list(cases.values())

    def _by_name(self, cases: Sequence[Case], readings: Sequence[str]) -> Iterator[Case]:
        for case, signs in product(cases, readings):
            comment = f"{case.comment}, with the signs {signs!r}"
            yield replace(case, comment=comment, inputs={**case.inputs, "signs": signs})

    def _one_minus(self, cases: Sequence[Case]) -> list[Case]:
        """Return the cases that are also run with the signs named."""
        return list(cases[:24]) if self.is_toy else [c for c in cases if "one -" in c.comment]

    def exponents(self, stream: Stream) -> Iterator[Case]:
        cases = self._keyed(self.edge_keys())
        cases += self._keyed(("a random key", self.random_key(stream), []) for _ in range(3))
        yield from cases
        yield from self._by_name(cases, ["authors"])

    def valid_keys(self, stream: Stream) -> Iterator[Case]:
        A, u = self._peer
        yield Case("the least seed", {"public": self.public(A, u)})
        yield Case("the twist", {"public": self.public(-A % self.p, u)})
        yield Case(
            "the start", {"public": self.public(0, self.parameters.base_seed)}, ["BaseCurve"]
        )
        for flaw in self.flaws():
            if flaw.ell not in self.parameters.primes and flaw.u != u:
                given = {"public": self.public(A, flaw.u)}
                yield Case(f"a point lacks the prime {flaw.ell}", given, ["UnbatchedPrime"])

    def invalid_keys(self, stream: Stream) -> Iterator[Case]:
        for comment, public, flag, _ in invalid_publics(self, *self._peer):
            yield Case(comment, {"public": public}, [flag], valid=False)

    def long_seeds(self, stream: Stream) -> Iterator[Case]:
        """A program that reads a part of the seed gives the opposite verdict."""
        A, least = self._peer
        for u in self.long_good_seeds():
            given = {"public": self.public(A, u)}
            yield Case(f"a good seed of {u.bit_length()} bits", given, ["OtherSeed"])
        for bit in (8, 16, 24, 32, 40, 48, 56, 63) if self.is_toy else (16, 32, 63):
            if least < 2**bit and not self.is_good(u := least + 2**bit):
                given = {"public": self.public(A, u)}
                yield Case(f"a good seed plus 2^{bit}", given, ["BadSeed"], valid=False)

    def long_seed_exchanges(self, stream: Stream) -> Iterator[Case]:
        """At full size the valid case is among the chosen keys."""
        key = self.random_key(stream)
        secret, signs = self.secret(key), self.sign_flags(key)
        for case in self.long_seeds(stream):
            if self.is_toy or not case.valid:
                flags = [*case.flags, *signs * case.valid]
                yield replace(case, inputs={"secret": secret, **case.inputs}, flags=flags)

    def public_keys(self, stream: Stream) -> Iterator[Case]:
        cases = self._keyed(self._keys())
        if not self.is_toy:  # each needs a search for its seed; `shared_secret` has the others
            cases = [case for case in cases if "SlotEnds" not in case.flags]
        yield from cases
        is_needed = self.is_toy or not self.layout.hardened
        yield from self._by_name(self._one_minus(cases), ["authors"] * is_needed)

    def bad_secrets(self, stream: Stream) -> Iterator[Case]:
        for comment, secret, flag in invalid_secrets(self):
            yield Case(comment, {"secret": secret}, [flag], valid=False)

    def random_public_keys(self, streams: Sequence[Stream]) -> Iterator[Case]:
        for stream in streams:
            yield from self._keyed([("a random key", self.random_key(stream), [])])

    def shared_secrets(self, stream: Stream) -> Iterator[Case]:
        A, u = self._peer
        cases = self._keyed(self.edge_keys(), public=self.public(A, u))
        yield from cases
        yield from self._by_name(self._one_minus(cases), ["stated", "authors"])
        key = self.random_key(stream)
        start = self.public(0, self.parameters.base_seed)
        yield from self._keyed([("the start curve", key, ["BaseCurve"])], public=start)
        for seed in self.other_seeds():
            comment, other = f"a good seed of {seed.bit_length()} bits", self.public(A, seed)
            yield from self._keyed([(comment, key, ["OtherSeed"])], public=other)

    def bad_exchanges(self, stream: Stream) -> Iterator[Case]:
        secret = self.secret(self.random_key(stream))
        for comment, public, flag, key in invalid_publics(self, *self._peer):
            given = {"secret": self.secret(key) if key else secret, "public": public}
            yield Case(comment, given, [flag], valid=False)
        one_of_each = {flag: (comment, bad) for comment, bad, flag in invalid_secrets(self)}
        for flag, (comment, bad) in one_of_each.items():
            given = {"secret": bad, "public": self.public(*self._peer)}
            yield Case(comment, given, [flag], valid=False)

    def random_exchanges(self, streams: Sequence[Stream]) -> Iterator[Case]:
        for stream in streams:
            public = self.public(self.act(0, self.random_key(stream)))
            yield from self._keyed([("random keys", self.random_key(stream), [])], public=public)

    @cached_property
    def _zero_byte_keys(self) -> list[tuple[str, tuple[list[Choice], int]]]:
        """Search keys that differ in the signs of their first slots alone, which are cheap."""
        primes = [slot.lo for slot in self.layout.slots]
        searched = min(_SEARCHED_SLOTS, len(primes) - 1)
        rest = [Choice(ell, 1) for ell in primes[searched:]]
        start = self.act(0, rest)

        def candidate(stream: Stream) -> tuple[dict[str, bytes], tuple[list[Choice], int]]:
            first = [Choice(ell, 1 - 2 * stream.below(2)) for ell in primes[:searched]]
            A = self.act(start, first)
            return {"the curve": encode_curve(A, self.parameters)}, (first + rest, A)

        return zero_bytes.with_zero_bytes(self.parameters, "curve", candidate)

    def zero_byte_keys(self, stream: Stream) -> list[Case]:
        return self._keyed(
            (text, key, [zero_bytes.FLAG]) for text, (key, _) in self._zero_byte_keys
        )

    def zero_byte_exchanges(self, stream: Stream) -> Iterator[Case]:
        """Reach the same curves by -1 in the last slot, from a peer who took +2 there."""
        last = Choice(self.layout.slots[-1].lo, 1)
        public = self.public(self.act(self.act(0, [last]), [last]))
        for comment, (key, A) in self._zero_byte_keys:
            other = [*key[:-1], Choice(last.ell, -1)]
            [case] = self._keyed([(comment, other, [zero_bytes.FLAG])], public=public)
            yield replace(case, pinned={"shared": encode_curve(A, self.parameters)})
