"""Add the searches that the families' zero_bytes.json lack. Each takes some hundreds of keys."""

import json
from pathlib import Path
from unittest.mock import patch

from isokat.base.files import write_atomically
from isokat.base.randomness import Stream
from isokat.kat import zero_bytes
from isokat.kat.table import Group, scheme_for, table_of
from isokat.parameters import built_in_sets

FAMILIES = Path(__file__).resolve().parents[1] / "sage" / "families"


def main() -> None:
    """Build each group of cases, and note where its searches end."""
    stored, search = dict(zero_bytes.stored_searches()), zero_bytes.search

    def recorded(title, candidate):
        found = list(search(title, candidate))
        stored[title] = [number for number, _, _ in found]
        return found

    with patch.multiple(zero_bytes, search=recorded, stored_searches=lambda: stored):
        for parameters in built_in_sets():
            for group in table_of(parameters).groups(scheme_for(parameters, "native")):
                if isinstance(group, Group) and "zero bytes" in group.comment:
                    list(group.cases(Stream()))
            names = [s.name for s in built_in_sets() if s.family == parameters.family]
            titles = sorted(title for title in stored if title.partition(":")[0] in names)
            if lines := [f" {json.dumps(title)}: {stored[title]}" for title in titles]:
                with write_atomically(FAMILIES / parameters.family / "zero_bytes.json") as file:
                    file.write("{\n" + ",\n".join(lines) + "\n}\n")
            print(parameters.name, flush=True)


if __name__ == "__main__":
    main()
