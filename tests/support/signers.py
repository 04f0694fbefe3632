"""Signers of SQIsign: sound ones, and one for each planted fault of docs/sqisign-signing.md.

A fault is one changed piece of the source of one function, which is patched in while it runs.
"""

import inspect
import sys
import textwrap
from contextlib import ExitStack
from functools import cache
from hashlib import shake_256
from unittest.mock import patch

from isokat.deuring.ideals import Ideal
from isokat.families.sqisign.operations import signing
from isokat.kat.table import table_of
from isokat.protocols import SQIsign
from isokat.protocols.sqisign.sampling import Sampler
from isokat.protocols.sqisign.signer import OfficialSigner

SIGNER = sys.modules[OfficialSigner.__module__]
_SHORT = "x = [stream.draw(0, 4) - 2 for _ in range(4)]; box = box._replace(sigma=short)"
_SHORT_BASIS = (
    "G = [[u.pairing(v) for v in box.sigma] for u in box.sigma]; "
    "short = [combination(y, box.sigma) for y in lattices.lll(G)]; "
)
_DRAW_X = "x = [X and stream.draw(0, 2 * X) - X for X in box.X[::-1]][::-1]"
_MINIMA = "u = lattices.successive_minima(G_dual)"
_CHECK = "raise InvalidKeyError("

# Each row has the owner of a function, its name, a piece of its source, and the replacement.
FAULTS = {
    "1": [(OfficialSigner, "key", 'note("S", S)', 'S = inverse(S, 2**self.lam); note("S", S)')],
    "2a": [(OfficialSigner, "respond", "for w in W]", "for w in (*W[::2], *W[1::2])]")],
    "2b": [
        (OfficialSigner, "respond", "on_chl, on_aux = start", "on_aux, on_chl = start"),
        (OfficialSigner, "sign", _CHECK, "("),
    ],
    "3": [(OfficialSigner, "respond", "quaternion(p, *both.z) * alpha", "alpha")],
    "4": [(Sampler, "large", "D.bit_length() + 66", "D.bit_length() + 65")],
    "5a": [(Sampler, "large", 'note("root", r)', 'r = min(r, D - r); note("root", r)')],
    "5b": [(Sampler, "large", "D - r if bit else r", "r")],
    "6": [(Sampler, "_root", "z = default.draw(1, D - 1, D.bit_length() + 66)", "z += 1")],
    "7a": [(Ideal, "reduced_basis", "orienting_unit(v.X)", "(1, 0)")],
    "7b": [(Ideal, "reduced_basis", "(v.pairing(w), (i * v).pairing(w))", "(1, 0)")],
    "8": [(Sampler, "small", "2 * b, 97)", "2 * b)")],
    "9": [(Sampler, "small", "gcd(c0, c1, c2, c3)", "min(gcd(c0, c1, c2, c3), 1)")],
    "10": [(Sampler, "small", "if common and test", "if test")],
    "11": [(OfficialSigner, "commit", "image, res,", "image, com,")],
    "12": [(OfficialSigner, "challenge_ideal", "self.p, 1, 1)", "self.p, 1, -1)")],
    "13": [
        (Sampler, "box", _MINIMA,
         "u = sorted(lattices.lll(G_dual), key=lambda y, G=G_dual: lattices.restricted(G, [y]))"),
    ],
    "14a": [(Sampler, "box", "if n < 0 else", "if False else")],
    "14b": [(Sampler, "response", "box.X[::-1]][::-1]", "box.X]")],
    "15": [
        (user, "represent", "*xy, z, t", "*(xy if xy[0] % 2 else xy[::-1]), z, t")
        for user in (SIGNER, signing)
    ],
    "16": [(OfficialSigner, "respond", "gamma * rho * delta.conjugate()", "gamma * rho")],
    "17": [
        (Sampler, "box", "2 * self.R", "4 * self.R"),
        (Sampler, "response", "q <= self.R", "q <= 2 * self.R"),
    ],
    "18": [(Sampler, "response", _DRAW_X, _SHORT_BASIS + _SHORT)],
    "19": [(Sampler, "box", "gram[r][r] // p)", "gram[r][r] // p) // 2")],
    "20": [(OfficialSigner, "respond", "gamma * rho * delta", "gamma * delta")],
    "21": [(Sampler, name, "self.D", "2**61 - 1") for name in ("large", "_root")],
    "22": [(OfficialSigner, "sign", "self.commit(root,", "self.commit(key.public,")],
}  # fmt: skip


@cache
def mutant(owner, name, old, new):
    function = getattr(owner, name)
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(old) == 1, (name, old)
    exec(source.replace(old, new), function.__globals__, scope := {})
    return scope[name]


class Signer:
    """Answers `ops`, with a fault if one is named, and gives traces if asked to."""

    def __init__(self, name, fault=None, ops=("keygen", "sign"), traces=False):
        self.ours, self.ops, self.traces = SQIsign(name), ops, traces
        self.changes = [(*row[:2], mutant(*row)) for row in FAULTS.get(fault, ())]
        self.table = table_of(self.ours.parameters)

    def hello(self):
        return {"ops": list(self.ops)}

    def patched(self):
        stack = ExitStack()
        for change in self.changes:
            stack.enter_context(patch.object(*change))
        return stack

    def trace(self, op, **given):
        with self.patched():
            return dict(self.table.operation(op).trace(self.ours, **given)) if self.traces else {}

    def __getattr__(self, op):
        if op not in self.ops:
            raise AttributeError(op)

        def answer(*values):
            operation = self.table.operation(op)
            with self.patched():
                return operation.function(
                    self.ours, **dict(zip(operation.inputs, values, strict=True))
                )

        return answer


def hashed(*parts):
    return shake_256(b"".join(parts)).hexdigest(48)
