"""Record the numbers of new cases in the families' numbers.json. Run it after `make vectors`."""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

from isokat.kat import encodings_of, numbering
from isokat.kat.format import open_stored
from isokat.kat.table import scheme_for
from isokat.kat.transcoding import byte_vectors
from isokat.parameters import ParameterSet, built_in_sets

FAMILIES = Path(__file__).resolve().parents[1] / "sage" / "families"


def numbers_of(parameters: ParameterSet) -> numbering.CaseNumbers:
    """Return the recorded numbers and the new ones. Those of a deleted case stay taken."""
    numbers = defaultdict(list, numbering.recorded_numbers(parameters))

    def record(vectors) -> None:
        for group, test in vectors:
            if test["tcId"] not in (taken := numbers[numbering.group_label(group)]):
                taken.append(test["tcId"])

    with open_stored(parameters) as own_file:
        record(own_file)
    for encoding in encodings_of(parameters):
        own = byte_vectors(encoding, scheme_for(parameters, "native"))
        record(list(numbering.numbered(own, numbers)))
    return numbers


def write_ranges(numbers: Iterable[int]) -> str:
    """Invert `numbering.read_ranges`."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda x: x[1] - x[0]))
    return ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def main() -> None:
    families = defaultdict(dict)
    for parameters in built_in_sets():
        ranges = {label: write_ranges(n) for label, n in numbers_of(parameters).items()}
        families[parameters.family][parameters.name] = ranges
    for family, sets in families.items():
        (FAMILIES / family / numbering.FILE).write_text(json.dumps(sets, indent=1) + "\n")


if __name__ == "__main__":
    main()
