"""The cases of `keygen` and `sign`, and of their layers, which take the inputs of real runs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import count

from isokat.base.randomness import Stream
from isokat.deuring.ideals import Ideal
from isokat.families.sqisign.cases.branches import SignerRun, inputs_of, rare_runs, run_of
from isokat.families.sqisign.cases.layers import filling_length
from isokat.families.sqisign.operations.signing import numbers_of
from isokat.kat.flags import OFFICIAL_BYTES
from isokat.kat.messages import awkward_messages
from isokat.kat.table import Case, Group, RandomGroup, Values
from isokat.protocols.sqisign import SQIsign, format
from isokat.protocols.sqisign.sampling import ROOT_BYTES, TAGS, RootStream, is_odd_prime

_RANDOM_RUNS = 6


def _part(run: SignerRun) -> str:
    return "com" if "secret" in run.given else "key"


def _small_ideal(run: SignerRun) -> Values:
    part = _part(run)
    source = {"root": run.given["seed"], "tag": part, "offset": run[f"{part}.bytes_large"][0]}
    return {"ideal": numbers_of(run[f"{part}.large"]), **source, "prime": part == "key"}


def _nu(run: SignerRun) -> int:
    return int(2**run.sqisign.signer.e - run["q"])


def _represent(run: SignerRun) -> Values:
    F = run.sqisign.signer.sampler.m * _nu(run)
    return {"F": F, "root": run.given["seed"], "offset": run["bytes_ball"]}


def _canonical_form(run: SignerRun) -> Values:
    """Give I_aux, whose Gaussian factor is that of step 7."""
    gamma = run["gamma"] * run["rho"] * run["chl.element"].conjugate()
    return {"gamma": gamma.parts, "nu": _nu(run)}


def _two_ideals(run: SignerRun) -> Values:
    return {"challenge": numbers_of(run["chl.ideal"]), "commitment": numbers_of(run["com.ideal"])}


def _challenge_ideal(run: SignerRun) -> Values:
    key = format.unpack_secret(run.sqisign.parameters, run.given["secret"])
    return {"ideal": numbers_of(key.ideal), "kernel": run["kernel"]}


def _last_chain(run: SignerRun) -> Values:
    (A1, P, Q, D), (A2, P2, Q2, _) = run["last_chain_com"], run["last_chain_aux"]
    kernel = {"T1": [P, P2], "T2": [Q, Q2], "e": run.sqisign.signer.e}
    return {"A1": A1, "A2": A2, **kernel, "points": [P, Q, D]}


def _degree(run: SignerRun) -> Values:
    return {"public": run.sqisign.public_key(run.given["secret"]), "signature": run.result}


def _secret_ideal(run: SignerRun) -> Values:
    return {"ideal": numbers_of(run["key.ideal"])}


_Inputs = Mapping[str, Callable[[SignerRun], Values]]

_OF_A_KEY: _Inputs = {
    "reduced_basis": lambda run: {"ideal": numbers_of(run["key.large"])},
    "large_ideal": lambda run: {"root": run.given["seed"], "tag": _part(run)},
    "small_ideal": _small_ideal,
    "norm_equation": _secret_ideal,
    "ideal_to_isogeny": _secret_ideal,
    "secret_to_public": _secret_ideal,
    "keygen": lambda run: run.given,
}
_OF_A_SIGNATURE: _Inputs = {
    "chain_images": _last_chain,
    "two_squares": lambda run: {"n": sum(x * x for x in run["gamma"].X) // 4},
    "canonical_form": _canonical_form,
    "represent": _represent,
    "challenge_ideal": _challenge_ideal,
    "dual_minima": _two_ideals,
    "response": lambda run: {**_two_ideals(run), "root": run.given["seed"]},
    "degree": _degree,
    "sign": lambda run: run.given,
}


def _case(op: str, run: SignerRun, comment: str, *flags: str) -> Case:
    given = {**_OF_A_KEY, **_OF_A_SIGNATURE}[op](run)
    official = [OFFICIAL_BYTES] * (op in ("keygen", "sign"))
    return Case(comment, given, [*flags, *official], valid=run.result is not None)


@lru_cache(maxsize=256)
def _random_run(sqisign: SQIsign, signs: bool, seed: bytes) -> SignerRun:
    """Return a run that no other method could end otherwise: none of its searches fails."""
    stream = Stream(seed)
    while True:
        given = {"seed": stream.take(ROOT_BYTES)}
        if signs:
            secret = _random_run(sqisign, False, seed).result[0]
            given = {"secret": secret, "message": stream.take(stream.below(64)), **given}
        run = run_of(sqisign, **given)
        if run.result and (signs or run["key.large"] == _first_ideal(run)):
            return run


def _first_ideal(run: SignerRun) -> Ideal:
    streams = (RootStream(run.given["seed"], tag) for tag in ("key", "def"))
    return run.sqisign.signer.sampler.large(*streams)


def _random_inputs(sqisign: SQIsign, op: str, stream: Stream) -> Values:
    """Only on the toy set does it take a run to know that a root will do."""
    sampler, root = sqisign.signer.sampler, stream.take(ROOT_BYTES)
    if op in ("keygen", "sign") and sqisign.parameters.name.endswith("toy"):
        return _random_run(sqisign, op == "sign", root).given
    if op == "keygen":
        return {"seed": root}
    if op == "sign":
        secret, _ = sqisign.keygen(stream.take(ROOT_BYTES))
        return {"secret": secret, "message": stream.take(stream.below(64)), "seed": root}
    if op == "large_ideal":
        return {"root": root, "tag": "key"}
    key, com, default = (RootStream(root, tag) for tag in ("key", "com", "def"))
    large = sampler.large(key, default)
    if op == "reduced_basis":
        return {"ideal": numbers_of(large)}
    if op == "small_ideal":
        return {"ideal": numbers_of(large), "root": root, "tag": "key", "offset": 0, "prime": True}
    _, I = sampler.small(large, key, is_odd_prime)
    _, I_com = sampler.small(sampler.large(com, default), com, lambda N: N % 2 * (N % I.N) > 0)
    return {"challenge": numbers_of(I), "commitment": numbers_of(I_com)}


def _random(sqisign: SQIsign, op: str, streams: Sequence[Stream]) -> Iterator[Case]:
    flags = [OFFICIAL_BYTES] * (op in ("keygen", "sign"))
    return (Case("of a random root", _random_inputs(sqisign, op, s), flags) for s in streams)


def _ordinary(sqisign: SQIsign, op: str, stream: Stream) -> Iterator[Case]:
    """All layers share these runs, so their cases follow one key or signature from end to end."""
    for number in range(_RANDOM_RUNS):
        run = _random_run(sqisign, op in _OF_A_SIGNATURE, bytes([number]))
        yield _case(op, run, f"run {number}")
        if number == 0 and op in ("keygen", "sign"):
            yield _case(op, run, "the same request again")


def _rare(sqisign: SQIsign, op: str, stream: Stream) -> Iterator[Case]:
    for branch, run in rare_runs(sqisign):
        if op in (branch.op, *branch.layers.split()):
            yield _case(op, run, branch.comment, branch.flag)


def _draws(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    D, b = sqisign.signer.sampler.D, sqisign.signer.sampler.b
    for tag, (comment, ranges) in zip(TAGS, (
        ("those of a key", [(0, D - 1, D.bit_length() + 66), (0, 1, 66), *[(0, 2 * b, 97)] * 4]),
        ("widths around whole bytes", [(0, 2**80, width) for width in (1, 7, 8, 9, 63, 64, 65)]),
        ("ranges of one value, and far from 0", [(5, 5, 68), (D - 9, D, D.bit_length() + 65)]),
        ("across several blocks of SHAKE", [(1, D, D.bit_length() + 65)] * 8),
    ), strict=True):  # fmt: skip
        yield Case(comment, {"root": stream.take(ROOT_BYTES), "tag": tag, "ranges": ranges})


def _small_primes(stream: Stream) -> Iterator[Case]:
    return (Case(str(n), {"n": n}, ["Extreme"]) for n in (5, 13, 17, 73, 65537, 2**64 + 13))


def _extreme_roots(stream: Stream) -> Iterator[Case]:
    for comment, byte in ("the root is all zero", 0), ("the root is all ones", 255):
        yield Case(comment, {"seed": bytes([byte]) * ROOT_BYTES}, ["Extreme", OFFICIAL_BYTES])


def _messages(sqisign: SQIsign, stream: Stream) -> Iterator[Case]:
    filling, signer = filling_length(sqisign), inputs_of(sqisign, "sign", 0)
    messages = {"the message is empty": b"", "the hash's input ends a block": stream.take(filling)}
    for comment, message in (messages | awkward_messages(stream, filling)).items():
        given = {**signer, "message": message}
        runs = (run_of(sqisign, **given | {"seed": stream.take(ROOT_BYTES)}) for _ in count())
        yield _case("sign", next(run for run in runs if run.result), comment, "MessageLength")


def groups(sqisign: SQIsign) -> list[Group | RandomGroup]:
    """Return the groups. A layer has random cases if its inputs need no whole run."""
    ops = [*_OF_A_KEY, *_OF_A_SIGNATURE]
    drawn = "reduced_basis", "large_ideal", "small_ideal", "dual_minima", "keygen", "sign"
    return [
        Group("draw", "chosen ranges", partial(_draws, sqisign)),
        Group("two_squares", "small primes", _small_primes),
        *(Group(op, "ordinary runs", partial(_ordinary, sqisign, op)) for op in ops),
        *(Group(op, "rare branches", partial(_rare, sqisign, op)) for op in ops),
        Group("keygen", "chosen roots", _extreme_roots),
        Group("sign", "awkward messages", partial(_messages, sqisign)),
        *(RandomGroup(op, "at random", partial(_random, sqisign, op), 2, 8) for op in drawn),
    ]
