"""Chains of (2,2)-isogenies between products of Montgomery curves, in theta coordinates.

See Dartois et al., "An Algorithmic Approach to (2,2)-isogenies in the Theta Model and
Applications to Isogeny-based Cryptography" (IACR ePrint 2023/1747). The choices that fix the
splitting's position are those of SQIsign 3.0.

`structure` has the points and their doubling, and `gluing`, `step` and `splitting` the three kinds
of step. `chain` joins them as SQIsign's verifier does, and `canonical_model` turns its end into
Montgomery curves. `run` and `last_step` join them for any kernel, which
`isokat.isogenies.ProductIsogeny` offers on Sage's points.
"""

from isokat.curves.theta.chain import SplitChain, split_chain

__all__ = ["SplitChain", "split_chain"]
