"""SIDH's keys, shared secrets and validation on either backend.

The reference runs `isokat.curves.sidh` on one key at a time. The native backend fills its lanes.
"""

from collections.abc import Sequence
from typing import Any, cast

from isokat.backends.line import ReferenceLine
from isokat.backends.sidh import Isogenies, load_columns
from isokat.backends.sidh_loops import Curves, Fractions, SidhLoops
from isokat.base.errors import InputError, RefusedError, outcome
from isokat.curves import sidh
from isokat.curves.xline import Points, multiply
from isokat.fields.encoding import Pair
from isokat.fields.ring import Element
from isokat.parameters.families.sidh import Basis, Powers, Side, SidhParameters, other_side
from isokat.protocols.sidh.backend_validation import NativeValidation
from isokat.protocols.sidh.keys import Scalars


class ReferenceExchange:
    """The exchange on Sage's field elements. A secret has a scalar for each prime of its side."""

    def __init__(self, parameters: SidhParameters, isogenies: Isogenies, by_crt: bool) -> None:
        self.parameters, self.by_crt = parameters, by_crt
        self.plan = isogenies.planner(isogenies.single)
        self.line: ReferenceLine[Pair] = ReferenceLine(parameters.p, 2)

    def _points(self, basis: Basis) -> Points:
        return [self.line.point(x) for x in basis]

    def _public_key(self, side: str, secret: Scalars) -> Points:
        own, other = self.parameters.side(side), self.parameters.side(other_side(side))
        basis, others = self._points(own.basis), self._points(other.basis)
        if len(secret) == 1:
            return sidh.public_key(basis, secret[0], *own.powers[0], others, plan=self.plan)
        (n3, n5), ((_, e3), (_, e5)), E = secret, own.powers, sidh.curve_of(basis)
        B3, B5 = ([multiply(own.crt_lift(part), T, E) for T in basis] for part in ((1, 0), (0, 1)))
        return sidh.extended_public_key(B3, B5, n3, n5, e3, e5, others, plan=self.plan)

    def public_keys(self, side: str, secrets: Sequence[Scalars]) -> list[Basis]:
        """Return the images of the other side's basis."""
        keys = (self._public_key(side, secret) for secret in secrets)
        return [tuple(self.line.value(T.affine()) for T in key) for key in keys]

    def _shared(self, own: Side, secret: Scalars, key: Points) -> Element:
        if len(secret) == 1:
            return sidh.shared_secret(key, secret[0], *own.powers[0], plan=self.plan)
        (n3, n5), ((_, e3), (_, e5)) = secret, own.powers
        if self.by_crt:
            return sidh.crt_agreement(key, own.crt_lift(secret), e3, e5, plan=self.plan)
        return sidh.plain_agreement(key, n3, n5, e3, e5, plan=self.plan)

    def agree(
        self, side: str, secrets: Sequence[Scalars], keys: Sequence[Basis]
    ) -> list[Pair | None]:
        """Return each shared j, or None where the kernel has the wrong order."""
        own, pairs = self.parameters.side(side), zip(secrets, keys, strict=True)
        js = (outcome(self._shared, own, secret, self._points(key)) for secret, key in pairs)
        return [None if isinstance(j, RefusedError) else self.line.value(j) for j in js]

    def require_bases(self, torsion: Side, keys: Sequence[Basis]) -> None:
        """Refuse the first key that is no basis of that order on a supersingular curve."""
        for key in keys:
            sidh.require_basis(self._points(key), torsion.powers)


class NativeExchange:
    """The same in the native lanes."""

    def __init__(self, parameters: SidhParameters, isogenies: Isogenies, by_crt: bool) -> None:
        self.parameters, self.isogenies, self.by_crt = parameters, isogenies, by_crt
        self.jobs = isogenies.jobs
        self._starts: dict[tuple[int, str], tuple[Curves, list[Any], list[Fractions]]] = {}
        self._validations: dict[Powers, NativeValidation] = {}

    def public_keys(self, side: str, secrets: Sequence[Scalars]) -> list[Basis]:
        own, publics = self.parameters.side(side), []
        for loops, batch in self.isogenies.batches(secrets):
            curve, bases, points = self._start(loops, side)
            ladders = zip(bases, zip(*batch, strict=True), strict=True)
            kernels = loops.combine([(basis, ns, 1, 0) for basis, ns in ladders], self.jobs)
            _, images, refused = self._divide(loops, curve, own, kernels, points)
            if refused:
                raise InputError(f"the bases of {self.parameters.name} are not sound")
            publics += list(zip(*loops.affine(images), strict=True))[: len(batch)]
        return cast(list[Basis], publics)

    def agree(
        self, side: str, secrets: Sequence[Scalars], keys: Sequence[Basis]
    ) -> list[Pair | None]:
        own = self.parameters.side(side)
        shared: list[Pair | None] = []
        for loops, batch in self.isogenies.batches(list(zip(secrets, keys, strict=True))):
            points = load_columns(loops, [key for _, key in batch])
            curve = loops.curve_through(*points)
            kernels = self._kernels(loops, curve, points, own, [secret for secret, _ in batch])
            curve, _, refused = self._divide(loops, curve, own, kernels, [])
            [js] = loops.affine([loops.j_invariant(curve)])
            shared += [None if refused >> lane & 1 else js[lane] for lane in range(len(batch))]
        return shared

    def require_bases(self, torsion: Side, keys: Sequence[Basis]) -> None:
        if torsion.powers not in self._validations:
            self._validations[torsion.powers] = NativeValidation(self.parameters, torsion)
        for loops, batch in self.isogenies.batches(keys):
            for fault in self._validations[torsion.powers].faults(loops, batch):
                if fault:
                    raise fault

    def _start(self, loops: SidhLoops, side: str) -> tuple[Curves, list[Any], list[Fractions]]:
        """Return the start curve, a ladder's basis for each prime, and the other side's points."""
        if (loops.lanes, side) not in self._starts:
            own, other = self.parameters.side(side), self.parameters.side(other_side(side))
            curve, bases = loops.curves([self.parameters.start_curve]), []
            for order in own.orders:  # P3 is the multiple of S that is S modulo 3^e3 and 0 else
                m = own.crt_lift([int(order == each) for each in own.orders])
                part = [loops.multiply(curve, P, m) for P in load_columns(loops, [own.basis])]
                bases.append(loops.basis(curve, part[0], part[1], part[2], order.bit_length()))
            self._starts[loops.lanes, side] = curve, bases, load_columns(loops, [other.basis])
        return self._starts[loops.lanes, side]

    def _kernels(
        self,
        loops: SidhLoops,
        curve: Curves,
        points: Sequence[Fractions],
        own: Side,
        secrets: Sequence[Scalars],
    ) -> list[Fractions]:
        """Return a generator for each prime's part, each to be pushed through the parts before."""
        basis = loops.basis(curve, *points)
        scalars = list(zip(*secrets, strict=True))
        if len(own.powers) == 1:
            return loops.combine([(basis, scalars[0], 1, 0)])
        three, five = own.powers
        if self.by_crt:
            [K] = loops.combine([(basis, [own.crt_lift(secret) for secret in secrets], 1, 0)])
            return [loops.multiply(curve, K, *five), K]
        return loops.combine([(basis, scalars[0], *five), (basis, scalars[1], *three)], self.jobs)

    def _divide(
        self,
        loops: SidhLoops,
        curve: Curves,
        own: Side,
        kernels: Sequence[Fractions],
        points: Sequence[Fractions],
    ) -> tuple[Curves, list[Fractions], int]:
        pending, refused = [*kernels, *points], 0
        for ell, e in own.powers:
            K, *rest = pending
            curve, pending, lanes = self.isogenies.quotient(loops, curve, K, ell, e, rest)
            refused |= lanes
        return curve, pending, refused
