"""The tests of any signer, which need no official bytes: see docs/signer-tests.md.

Their requests are fixed in advance, but for the secret, so a file of requests can hold them too.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import cast

from isokat.base.byte_strings import flipped
from isokat.base.randomness import Stream
from isokat.kat.building import DEFAULT_SEED
from isokat.kat.crosscheck.diagnosis import Cause, Diagnosis
from isokat.kat.crosscheck.official_bytes import OfficialCases
from isokat.kat.crosscheck.plan import Plan
from isokat.kat.crosscheck.questions import Questions
from isokat.kat.crosscheck.round_trips import checked, open_trial
from isokat.kat.crosscheck.session import Session
from isokat.kat.crosscheck.signer_rules import SignerRules
from isokat.kat.crosscheck.trials import Observation, Outcome, Trial, rejects
from isokat.kat.table import Values

GROUP = "tests of signers"
SEED_BITS, SIGNATURES = TEST_NAMES = "seed-bits", "signatures"
"""The name of each test, which all of its requests have."""

EVERY_BIT_FROM = 100
"""From this count on, each bit of the seed is flipped alone too."""

_FALSE_ALARM = 1e-9
_BLOCK_BITS = 100
_MESSAGE_BYTES = 200
_REFUSALS = 10

_WEAK_SEED = Cause("weak-seed", "Its keys depend on too few bits of their seed.")
_REUSED = Cause("reused-commitment", "It uses a commitment twice, which gives its key away.")
_SKEWED = Cause("skewed-responses", "Its responses have the wrong law, which may leak its key.")


class SignerRequests:
    """The requests of both tests, as far as a plan wants them."""

    def __init__(self, questions: Questions, plan: Plan) -> None:
        self.questions, self.plan, self.rules = questions, plan, cast(SignerRules, questions.rules)
        self.facts, self._labels = self.rules.facts, (plan.seed or DEFAULT_SEED, GROUP)
        self.seed = Stream(*self._labels).take(self.facts.key_seed_bytes)
        is_brief = self.facts.has_slow_keys and not plan.count
        self.bytes = (0, len(self.seed) - 1) if is_brief else range(len(self.seed))
        self.columns = range(0 if is_brief else 8)
        self.bits = range(8 * len(self.seed) if (plan.count or 0) >= EVERY_BIT_FROM else 0)
        self.wants_keys = self._wants("keygen", SEED_BITS) and self.facts.security_bits > 0
        self.wants_signatures = self._wants("sign", SIGNATURES) and not plan.waives(["Slow"])

    def _wants(self, op: str, name: str) -> bool:
        return self.questions.offers(op) and self.plan.wants_case(op, name)

    def key(self, comment: str, seed: bytes, name: str = SEED_BITS) -> Trial:
        """Return a request for a key."""
        return open_trial(self.questions, "keygen", name, GROUP, comment, {"seed": seed})

    def key_probes(self) -> Iterator[Trial]:
        """Yield a seed, and then that seed with each of `bytes`, `columns` and `bits` flipped.

        A column is one bit of all bytes but the last. Their number is odd, so that the changes do
        not cancel in a program that folds its seed.
        """
        seed = self.seed
        yield self.key("a seed", seed)
        for k in self.bytes:
            yield self.key(
                f"byte {k} is flipped", seed[:k] + bytes([seed[k] ^ 255]) + seed[k + 1 :]
            )
        for k in self.columns:
            changed = bytes(byte ^ 1 << k for byte in seed[:-1]) + seed[-1:]
            yield self.key(f"bit {k} of the bytes is flipped", changed)
        yield from (self.key(f"bit {k} is flipped", flipped(seed, k)) for k in self.bits)

    def signatures(self, secret: bytes) -> Iterator[Trial]:
        """Yield new seeds, with messages that differ in their first or their last bytes alone."""
        text = Stream(*self._labels, "message").take(_MESSAGE_BYTES)
        for number in range(self.facts.signatures + (self.plan.count or 0)):
            mark = number.to_bytes(4, "little")
            message = mark + text + bytes(4) if number % 2 else bytes(4) + text + mark[::-1]
            seed = Stream(*self._labels, number).take(self.facts.sign_seed_bytes)
            given = {"secret": secret, "message": message, "seed": seed}
            yield open_trial(self.questions, "sign", SIGNATURES, GROUP, f"message {number}", given)

    def __iter__(self) -> Iterator[Trial]:
        """Yield what a file holds. Its secret is ours."""
        yield from self.key_probes() if self.wants_keys else ()
        if self.wants_signatures:
            yield from self.signatures(self.rules.scheme.keygen(self.seed)[0])


class _Commitments:
    """Those seen so far. Rounds are joined, and forgotten, where they could recur by chance."""

    def __init__(self, bits: float) -> None:
        self._bits, self._seen = bits, dict[Hashable, int]()

    def repeated(self, number: int, rounds: Sequence[Hashable]) -> int | None:
        """Take in a signature's commitments, and return any signature that had one before."""
        size = min(len(rounds), ceil(_BLOCK_BITS / self._bits))
        capacity = (2 * _FALSE_ALARM) ** 0.5 * 2 ** min(size * self._bits / 2, _BLOCK_BITS)
        for start in range(0, len(rounds) - size + 1, size):
            if len(self._seen) + 1 > capacity:
                break
            if (block := tuple(rounds[start : start + size])) in self._seen:
                return self._seen[block]
            self._seen[block] = number
        return None


class SignerTests:
    """Each test has one outcome. `findings` and `unshown` are filled on the way."""

    def __init__(self, official: OfficialCases) -> None:
        self._official = official
        self.findings: list[Diagnosis] = []
        self.unshown: list[str] = []

    def run(self, session: Session, plan: Plan) -> Iterator[Observation]:
        """Yield the outcomes of those tests that the plan wants and the program answers."""
        requests = SignerRequests(session, plan)
        tests = (
            (requests.wants_keys, self._seed_bits),
            (requests.wants_signatures, self._signatures),
        )
        for is_wanted, test in tests:
            if is_wanted and (observation := test(session, requests)):
                yield observation

    def _fault(self, last: Observation, cause: Cause, remark: str) -> Observation:
        fault = replace(last, outcome=Outcome.FAILED, remark=remark)
        self.findings.append(Diagnosis(cause, [fault]))
        return fault

    def _key(self, session: Session, trial: Trial) -> tuple[Observation, Values]:
        last, pair = checked(
            session, trial, lambda x: session.rules.require_public_key(x["public"])
        )
        self._official.learn(last)
        return last, pair

    def _seed_bits(self, session: Session, requests: SignerRequests) -> Observation | None:
        """Bound the bits that matter from above, by those whose change gives no new key."""
        keys = []
        for trial in requests.key_probes():
            last, pair = self._key(session, trial)
            if not pair:
                return _if_asked(session, last)
            keys.append(pair["public"])
        first, rows, columns = keys.pop(0), len(requests.bytes), len(requests.columns)
        live_bytes = len({*keys[:rows]} - {first}) + len(requests.seed) - rows
        bound = live_bytes * (8 - keys[rows : rows + columns].count(first))
        if requests.bits:
            bound = min(bound, len({*keys[rows + columns :]} - {first}))
        if bound >= (needed := requests.facts.security_bits):
            return last
        remark = f"at most {bound} bits of the seed matter to the key, where {needed} must"
        return self._fault(last, _WEAK_SEED, remark)

    def _signatures(self, session: Session, requests: SignerRequests) -> Observation | None:
        """Have one key sign: the program's own, if it can make one and be asked again."""
        pair: Values = {}
        if session.can_shrink:
            key, pair = self._key(session, requests.key("a seed", requests.seed, SIGNATURES))
            if not pair and key.outcome is not Outcome.UNSUPPORTED:
                return key
        elif self._official.has_other_secrets:
            self.unshown.append("sign was not checked, since a file cannot hold its own secrets")
            return None
        rules = requests.rules
        keys = (pair["secret"], pair["public"]) if pair else rules.scheme.keygen(requests.seed)
        return self._signed_by(session, requests, *keys)

    def _signed_by(
        self, session: Session, requests: SignerRequests, secret: bytes, public: bytes
    ) -> Observation | None:
        """Look at the commitments of a key's signatures, and at the scheme's own statistic."""
        rules, facts = requests.rules, requests.facts
        may_refuse_secret = rules.signs_in_its_own_way and self._official.kind is None
        commitments, statistics = _Commitments(facts.commitment_bits), list[float]()
        passed, refusals, rounds = None, 0, list[Hashable]()

        def require(outputs: Values) -> None:
            message = bytes.fromhex(trial.input["message"])
            rounds[:] = rules.commitments(public, message, outputs["signature"])

        for number, trial in enumerate(requests.signatures(secret)):
            last, outputs = checked(session, trial, require)
            refusals += rejects(last.reply)
            if rejects(last.reply) and facts.may_fail and refusals < _REFUSALS + number / 8:
                continue
            if rejects(last.reply) and may_refuse_secret and not passed:
                self.unshown.append("sign refuses our secret, so its commitments were not tested")
                return None
            if not outputs:
                return None if _is_abridged(last) else _if_asked(session, last)
            passed = last
            if (earlier := commitments.repeated(number, rounds)) == number:
                return self._fault(last, _REUSED, "one commitment serves two of its rounds")
            if earlier is not None:
                remark = f"one commitment serves messages {earlier} and {number}"
                return self._fault(last, _REUSED, remark)
            if (statistic := rules.statistic(public, outputs["signature"])) is not None:
                statistics.append(statistic)
        if passed and statistics and (skew := rules.skew(statistics)):
            return self._fault(passed, _SKEWED, skew)
        return passed


def _if_asked(session: Session, observation: Observation) -> Observation | None:
    """An answer of `unsupported` counts, but a file of an earlier release asks for none."""
    return observation if session.can_shrink or not session.obstacle(observation.trial) else None


def _is_abridged(observation: Observation) -> bool:
    """Tell whether the reply is a signature's digest, which an operation may allow."""
    signature = observation.reply.get("output", {}).get("signature")
    return bool(observation.trial.operation.abridge) and str(signature).startswith("sha256:")
