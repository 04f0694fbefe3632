"""Sharing a finite field with the user, without proving p prime.

Sage's fields are equal only if they are one object, and `GF` makes another object for each setting
of `proof`, `check_prime` and `check_irreducible`. So we take the one that the user has made, or
else make one, and file it in the cache of `GF` under every setting that has none.
"""

import gc
from functools import lru_cache
from itertools import product
from typing import Any

from isokat import _sage


def shared_field(p: int, name: str | None = None, modulus: tuple[int, ...] | None = None) -> Any:
    """Return the user's `GF(p)`, or its extension by a modulus, given from the constant term up.

    The caller has tested that p is prime and the modulus irreducible.
    """
    proof = _sage.users_proof_flag()
    F = _shared_field(p, None, None, proof)  # first, or Sage makes it for the modulus
    return F if modulus is None else _shared_field(p, name, modulus, proof)


@lru_cache(maxsize=64)
def _shared_field(p: int, name: str | None, modulus: tuple[int, ...] | None, proof: bool) -> Any:
    GF, order = _sage.GF, (p, len(modulus) - 1 if modulus else 1)
    version = GF(2)._factory_data[1]
    # The key of the user's plain call comes first, and last the one that checks nothing.
    keys = [
        GF.create_key_and_extra_args(
            order, name, modulus and list(modulus), proof=a, check_prime=b, check_irreducible=c
        )[0]
        for a, b, c in product((proof, not proof), (True, False), (True, False))
    ]

    def existing() -> list[Any]:
        return [F for key in keys if (F := GF._cache.get((version, key))) is not None]

    if len(set(existing())) > 1:
        gc.collect()  # Sage's coercion makes copies of a field once the flag has changed
    if fields := existing():
        with_curves = [key[0] for _, key in _sage.EllipticCurve._cache.keys()]  # noqa: SIM118
        F = max(fields, key=with_curves.__contains__)
    else:
        F = GF.get_object(version, keys[-1], {})
        F._factory_data = GF, version, keys[0], {}  # which a pickle stores
    for key in keys:
        GF._cache.setdefault((version, key), F)
    return F
