"""Tables 2 and 3 as ratios of CPU times in our native code, on heo-511."""

from collections.abc import Callable, Iterator
from functools import partial

from isokat.backends.field_loop import field_loop
from isokat.base.randomness import Stream
from isokat.base.timing import interleave, ratio
from isokat.fields.counting import count
from isokat.fields.finite import prime_field
from isokat.parameters import lookup
from isokat.protocols.csidh import CSIDH
from isokat.protocols.csidh.keys import CurveWithTwoTorsion
from isokat.reproduce.results import Figure, exact, information, percent, timing_method

# Clock cycles.
_TABLE_2 = {"add": 26, "subtract": 25, "multiply": 196, "square": 197, "root": 147_965}
_GROUP_ACTION = {
    "castryck": 106_067_352,
    "heo-exchange": 98_935_429,
    "heo-compute": 98_994_091,
    "meyer-reith": 95_557_448,
}
_KEY_EXCHANGE = {
    "castryck": 451_109_078,
    "heo-exchange": 423_909_009,
    "heo-compute": 423_956_423,
    "meyer-reith": 407_342_736,
}


def table_2(rounds: int = 21) -> Iterator[Figure]:
    """Time each field operation against a product."""
    section, p = "Table 2: field operations, in products", lookup("heo-511").p
    run, x = field_loop(p), Stream("table 2").below(p)
    times = {name: 20_000_000 // cycles for name, cycles in _TABLE_2.items()}

    def loop(name: str, number: int) -> None:
        run(name, x, times[name])

    seconds = interleave({name: partial(loop, name) for name in _TABLE_2}, rounds)
    each = {name: [s / times[name] for s in seconds[name]] for name in seconds}
    for name, label in (
        ("add", "addition"),
        ("subtract", "subtraction"),
        ("square", "squaring"),
        ("root", "a^((p + 1) / 4)"),
    ):
        paper, ours = _TABLE_2[name] / _TABLE_2["multiply"], ratio(each[name], each["multiply"])
        yield information(section, label, f"{paper:.3g}", ours, timing_method(rounds))
    root = count(lambda a: a ** ((p + 1) // 4), prime_field(p)(x))
    yield information(
        section,
        "a^((p + 1) / 4), counted",
        round(_TABLE_2["root"] / _TABLE_2["multiply"]),
        root.M + root.S,
        "By square-and-multiply, with S = M. The native code uses a sliding window.",
    )


def _speedups(
    title: str, cycles: dict[str, int], work: Callable[[CSIDH, int], object], rounds: int
) -> Iterator[Figure]:
    schemes = {name: CSIDH("heo-511", algorithm=name) for name in cycles}
    seconds = interleave({name: partial(work, csidh) for name, csidh in schemes.items()}, rounds)
    for name in list(cycles)[1:]:
        median, low, high = (percent(r - 1) for r in ratio(seconds["castryck"], seconds[name]))
        yield information(
            f"Table 3: {title}, as old / new - 1 against castryck",
            name,
            percent(cycles["castryck"] / cycles[name] - 1),
            f"{median} ({low} to {high})",
            f"{timing_method(rounds)} All four methods get the same keys and random points.",
        )


def group_actions(rounds: int = 100) -> Iterator[Figure]:
    """Time one action from the start curve, which needs no validation."""
    plain = CSIDH("heo-511")
    start, keys = plain.parameters.start, [plain.random_secret(seed=k) for k in range(rounds)]
    with_point = CurveWithTwoTorsion(start, plain.two_torsion(start), 1)

    def act(csidh: CSIDH, k: int) -> None:
        csidh.action(with_point if csidh.algorithm == "heo-exchange" else start, keys[k], seed=k)

    return _speedups("the group action", _GROUP_ACTION, act, rounds)


def key_exchanges(rounds: int = 30) -> Iterator[Figure]:
    """Time four actions and two validations."""
    plain = CSIDH("heo-511")
    keys = [plain.random_secret(seed=k) for k in range(rounds + 1)]

    def exchange(csidh: CSIDH, k: int) -> None:
        alice, bob = keys[k : k + 2]
        csidh.shared_secret(alice, csidh.public_key(bob))
        csidh.shared_secret(bob, csidh.public_key(alice))

    return _speedups("the key exchange", _KEY_EXCHANGE, exchange, rounds)


def printed_speedups() -> Iterator[Figure]:
    """Recompute the claimed percentages from the printed cycles."""
    section = "Section 5.2: the claims, from Table 3's own cycles"
    for name, cycles, claim in (
        ("action", _GROUP_ACTION, "7.1%"),
        ("exchange", _KEY_EXCHANGE, "6.4%"),
    ):
        old, new = cycles["castryck"], cycles["heo-compute"]
        yield exact(section, f"{name}, old / new - 1", claim, percent(old / new - 1))
        yield information(section, f"{name}, time saved", "", percent(1 - new / old))
