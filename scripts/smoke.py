"""Write each family's smoke.json, for the named families or for all with planted faults.

It lists the stored cases that catch the faults which the rule of `generate --smoke` misses.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

from isokat.kat.selection import WITNESSES, cover, labels
from isokat.parameters import lookup

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.planted import ROWS, encoding_of, failing, whole_file  # noqa: E402


def witnesses(name: str, encoding: str | None, faults: list[str]) -> list[str]:
    """Add cases until every fault is caught, and then drop those that became needless."""
    vectors = whole_file(name, encoding)
    rule, added = cover(vectors), set[int]()

    def catches(fault: str, more: set[int]) -> bool:
        return any(failing(fault, name, [v for v in vectors if v.test["tcId"] in rule | more]))

    while missed := next((fault for fault in faults if not catches(fault, added)), None):
        # With the case before it, if the fault is in what that leaves behind.
        options = (more for n in failing(missed, name, vectors) for more in ({n}, {n - 1, n}))
        found = next((more for more in options if catches(missed, added | more)), None)
        if found is None:
            raise SystemExit(f"no stored case of {name} catches {missed}")
        print(f"{name}: {missed} needs {sorted(found)}", flush=True)
        added |= found
    for number in sorted(added):
        if all(catches(fault, added - {number}) for fault in faults):
            added.remove(number)
    return [labels(vectors)[number] for number in sorted(added)]


def main(*families: str) -> None:
    faults, found = defaultdict(list), defaultdict(set)
    for fault, _, name, *_ in ROWS:
        if lookup(name).family in families or not families:
            faults[name, encoding_of(fault, name)].append(fault)
    for (name, encoding), planted in faults.items():
        found[lookup(name).family].update(witnesses(name, encoding, planted))
    for family, cases in found.items():
        path = ROOT / "sage" / "families" / family / WITNESSES
        if cases:
            path.write_text(json.dumps(sorted(cases), indent=1) + "\n")
        else:
            path.unlink(missing_ok=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
