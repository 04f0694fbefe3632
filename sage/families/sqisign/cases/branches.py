"""Runs of the signer, and the rare branches that each takes.

`branches.json` has the number of the first root that reaches each branch, if the search of
`scripts/sqisign_branches.py` found one. That only saves time: each is tested again when it is used.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from math import gcd
from typing import Any, NamedTuple

from isokat.base.errors import RefusedError
from isokat.base.randomness import Stream
from isokat.deuring import gaussians, lattices
from isokat.deuring.ideals import connecting_basis
from isokat.families.sqisign.cases.samples import MESSAGE
from isokat.kat.table import Values
from isokat.protocols.sqisign import SQIsign
from isokat.protocols.sqisign.sampling import ROOT_BYTES, RootStream, dual_form

FILE = "branches.json"


@dataclass(frozen=True)
class SignerRun:
    """The inputs of `keygen` or `sign`, what it noted, and its result unless it failed."""

    sqisign: SQIsign
    given: Values
    notes: Mapping[str, Any]
    result: Any

    def __getitem__(self, name: str) -> Any:
        return self.notes[name]


def run_of(sqisign: SQIsign, **given: Any) -> SignerRun:
    """Make a key from a seed, or sign."""
    notes, result = dict[str, Any](), None
    method: Callable[..., Any] = sqisign.sign if "secret" in given else sqisign.keygen
    with suppress(RefusedError):
        result = method(**given, note=notes.__setitem__)
    return SignerRun(sqisign, given, notes, result)


def inputs_of(sqisign: SQIsign, op: str, number: int) -> Values:
    """Return the candidate of that number."""
    seed = {"seed": Stream("sqisign branch", sqisign.parameters.name, number).take(ROOT_BYTES)}
    if op == "keygen":
        return seed
    return {"secret": sqisign.keygen(seed["seed"])[0], "message": MESSAGE, **seed}


def _draws_zeros(run: SignerRun) -> bool:
    b, stream = run.sqisign.signer.sampler.b, RootStream(run.given["seed"], "key")
    stream.position = run["key.bytes_large"][0]
    draws = ([stream.draw(0, 2 * b, 97) for _ in range(4)] for _ in range(run["key.draws"]))
    return [b] * 4 in draws


def _draws_a_square(part: str, run: SignerRun) -> bool:
    one_draw = (run.sqisign.signer.sampler.D.bit_length() + 66 + 7) // 8
    return bool(run[f"{part}.bytes_large"][1] > one_draw)


def _has_easy_root(part: str, run: SignerRun) -> bool:
    D = run.sqisign.signer.sampler.D
    return D % 32 == 17 and pow(run[f"{part}.root"], (D - 1) // 8, D) == 1


def _is_wide(run: SignerRun) -> bool:
    N, length = run["key.J"].N, gaussians.norm(run["key.omega"])
    return bool(5 * N // (2 * length) + N // 2 // -length > N.bit_length() ** 2)


def _has_fives(h: int, run: SignerRun) -> bool:
    return not _is_wide(run) and gcd(*run["key.omega"], 5 ** (h + 1)) == 5**h


def _multiplier(run: SignerRun) -> int:
    return gaussians.norm(run["key.k"])


def _is_beyond_lll(run: SignerRun) -> bool:
    I, I_com = run["chl.ideal"], run["com.ideal"]
    G = dual_form(connecting_basis(I, I_com), I.N * I_com.N)
    lengths = sorted(row[r] for r, row in enumerate(lattices.restricted(G, lattices.lll(G))))
    return bool(lengths != run["dual_gram"][::5])


def _has_factor(run: SignerRun) -> bool:
    return bool(run["com.element"].norm() != run["com.large"].N * run["com.ideal"].N)


class RareBranch(NamedTuple):
    """`op` reaches it in the operations `layers`, on the runs that pass `is_taken`."""

    flag: str
    comment: str
    op: str
    layers: str
    is_taken: Callable[[SignerRun], bool]


_ISOGENY, _MINIMA = "norm_equation ideal_to_isogeny", "dual_minima response"

BRANCHES = (
    RareBranch("Content", "the coefficients have a common factor", "keygen", "small_ideal",
               lambda run: gcd(*run["key.coefficients"]) > 1),
    RareBranch("ZeroCoefficients", "four zeros are drawn", "keygen", "small_ideal", _draws_zeros),
    RareBranch("NonResidue", "the key's first z is a square", "keygen", "large_ideal",
               lambda run: _draws_a_square("key", run)),
    RareBranch("EasyRoot", "the key's root has h = 0", "keygen", "large_ideal",
               lambda run: _has_easy_root("key", run)),
    RareBranch("SmallestKey", "the secret ideal is the smallest of its class", "keygen",
               f"{_ISOGENY} secret_to_public", lambda run: run["key.ideal"].N == run["key.J"].N),
    RareBranch("FixedMultiplier", "kappa has norm 5", "keygen", _ISOGENY,
               lambda run: _multiplier(run) == 5),
    RareBranch("FixedMultiplier", "kappa has norm 25", "keygen", _ISOGENY,
               lambda run: _multiplier(run) == 25),
    RareBranch("DrawnMultiplier", "kappa is drawn", "keygen", _ISOGENY,
               lambda run: _multiplier(run) > 25),
    RareBranch("WideRange", "kappa has a range wider than L", "keygen", _ISOGENY, _is_wide),
    RareBranch("Five", "5 divides omega", "keygen", _ISOGENY, lambda run: _has_fives(1, run)),
    RareBranch("Five", "25 divides omega", "keygen", _ISOGENY, lambda run: _has_fives(2, run)),
    RareBranch("Five", "125 divides omega", "keygen", _ISOGENY, lambda run: _has_fives(3, run)),
    RareBranch("NonResidue", "the commitment's first z is a square", "sign", "large_ideal",
               lambda run: _draws_a_square("com", run)),
    RareBranch("EasyRoot", "the commitment's root has h = 0", "sign", "large_ideal",
               lambda run: _has_easy_root("com", run)),
    RareBranch("SplitCommitment", "the commitment's ideal has a factor z", "sign", "small_ideal",
               _has_factor),
    RareBranch("SplitChallenge", "c1 is even", "sign", "challenge_ideal",
               lambda run: run["kernel"][0] % 2 == 0),
    RareBranch("BeyondLLL", "LLL misses a minimum", "sign", _MINIMA, _is_beyond_lll),
    RareBranch("BeyondLLL", "LLL misses a minimum, and c1 is even", "sign", _MINIMA,
               lambda run: run["kernel"][0] % 2 == 0 and _is_beyond_lll(run)),
    RareBranch("ManyDraws", "rho is drawn again", "sign", "", lambda run: run["rho_draws"] > 1),
    RareBranch("SplitAuxiliary", "the auxiliary ideal has a factor z", "sign", "canonical_form",
               lambda run: run["aux.z"] != (1, 0)),
    RareBranch("NoGamma", "no gamma is found", "sign", "represent",
               lambda run: "q" in run.notes and "gamma" not in run.notes),
)  # fmt: skip


def takes(branch: RareBranch, run: SignerRun) -> bool:
    """Tell whether a run takes a branch. Only one branch is that of a failure."""
    return (run.result is None) == (branch.flag == "NoGamma") and branch.is_taken(run)


@lru_cache(maxsize=4)
def rare_runs(sqisign: SQIsign) -> list[tuple[RareBranch, SignerRun]]:
    """Return each branch that has a known root, with its run."""
    numbers = json.loads((files(__package__) / FILE).read_text())[sqisign.parameters.name]

    def runs() -> Iterator[tuple[RareBranch, SignerRun]]:
        for branch in (branch for branch in BRANCHES if branch.comment in numbers):
            run = run_of(sqisign, **inputs_of(sqisign, branch.op, numbers[branch.comment]))
            if not takes(branch, run):
                raise RuntimeError(f"isokat contradicts itself: no run in which {branch.comment}")
            yield branch, run

    return list(runs())
