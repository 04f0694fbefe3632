"""Search for the roots that reach the rare branches of SQIsign's signer. It takes some minutes.

Only level I and the toy set are searched far enough for the rarest ones.
"""

import json
from contextlib import suppress
from pathlib import Path

from isokat.base.errors import RefusedError
from isokat.deuring.norm_equations import norm_equation
from isokat.families.sqisign.cases import branches
from isokat.protocols import SQIsign
from isokat.protocols.sqisign.sampling import RootStream, is_odd_prime

KEYS = {"sqisign-1": 10**6, "sqisign-3": 2000, "sqisign-5": 2000, "sqisign-toy": 10**5}
SIGNATURES = {"sqisign-1": 60, "sqisign-3": 60, "sqisign-5": 60, "sqisign-toy": 1000}


def first_steps(sqisign: SQIsign, given) -> branches.SignerRun:
    """Run key generation only until kappa is known, which decides all of its branches."""
    notes, sampler = {}, sqisign.signer.sampler

    def note(name, value):
        notes[f"key.{name}"] = value
        if name == "k":
            raise RefusedError

    stream, default = (RootStream(given["seed"], tag) for tag in ("key", "def"))
    with suppress(RefusedError):
        large = sampler.large(stream, default, note=note)
        _, small = sampler.small(large, stream, is_odd_prime, note=note)
        norm_equation(small, sqisign.parameters.f - 2, default.draw, note=note)
    return branches.SignerRun(sqisign, given, notes, notes.get("key.k"))


def search(sqisign: SQIsign, op: str, limit: int) -> dict[str, int]:
    found, wanted = {}, [branch for branch in branches.BRANCHES if branch.op == op]
    if sqisign.signer.sampler.D % 4 == 3:  # whose root draws nothing
        wanted = [branch for branch in wanted if branch.layers != "large_ideal"]
    for number in range(limit):
        given = branches.inputs_of(sqisign, op, number)
        run = first_steps(sqisign, given) if op == "keygen" else branches.run_of(sqisign, **given)
        if branch := next((each for each in wanted if branches.takes(each, run)), None):
            found[branch.comment] = number
            wanted.remove(branch)
        if not wanted:
            break
    return found


def main() -> None:
    found = {}
    for name, keys in KEYS.items():
        sqisign = SQIsign(name)
        found[name] = search(sqisign, "keygen", keys) | search(sqisign, "sign", SIGNATURES[name])
    Path(branches.__file__).with_name(branches.FILE).write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    main()
