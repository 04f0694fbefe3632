"""Write each family's smoke.json, for the named families or for all with planted faults.

It lists a few stored cases that catch every planted fault, for `generate --smoke`.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from isokat.kat.selection import WITNESSES, cover, labels
from isokat.parameters import lookup

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.planted import ROWS, encoding_of, failing, whole_file  # noqa: E402


def witnesses(name: str, encoding: str | None, faults: list[str]) -> list[str]:
    """Take the case that catches most faults until none is left, and drop any that is spare."""
    vectors, chosen = whole_file(name, encoding), set[int]()
    failures = {fault: set(failing(fault, name, vectors)) for fault in faults}
    usual = cover(vectors)
    before = {b.test["tcId"]: a.test["tcId"] for a, b in pairwise(vectors)}

    def catches(fault: str, numbers: set[int]) -> bool:
        return any(failing(fault, name, [v for v in vectors if v.test["tcId"] in numbers]))

    while missed := [fault for fault in faults if not catches(fault, chosen)]:
        catch = Counter(n for fault in missed for n in failures[fault] - chosen)
        ranked = sorted(catch, key=lambda n: (-catch[n], n not in usual, n))
        # With the case before it, if the fault is in what that leaves behind.
        options = (chosen | more for n in ranked for more in ({n}, {before.get(n, n), n}))
        chosen = next((x for x in options if any(catches(f, x) for f in missed)), set())
        if not chosen:
            raise SystemExit(f"no stored case of {name} catches {missed}")
    for number in sorted(chosen):
        if all(catches(fault, chosen - {number}) for fault in faults):
            chosen.remove(number)
    print(f"{name}: {len(chosen)} cases for {len(faults)} faults", flush=True)
    return [label for number, label in labels(vectors).items() if number in chosen]


def main(*families: str) -> None:
    faults, found = defaultdict(list), defaultdict(set)
    for fault, _, name, *_ in ROWS:
        if lookup(name).family in families or not families:
            faults[name, encoding_of(fault, name)].append(fault)
    for (name, encoding), planted in faults.items():
        found[lookup(name).family].update(witnesses(name, encoding, planted))
    for family, cases in found.items():
        path = ROOT / "sage" / "families" / family / WITNESSES
        path.write_text(json.dumps(sorted(cases), indent=1) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
