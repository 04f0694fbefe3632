"""Run one SIDH or eSIDH key exchange, and time its four operations.

With --jobs, native threads share the work of each operation, as in the eSIDH slides.
"""

from argparse import ArgumentParser, Namespace

from isokat.commands import _shared


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("set", metavar="SET", help="a name or a TOML file")
    parser.add_argument("--seed", metavar="TEXT", help="fix the secrets (default: random)")
    parser.add_argument("--algorithm", metavar="NAME", help="plain or crt (default: the faster)")
    parser.add_argument(
        "--strategy",
        default="optimal",
        metavar="NAME",
        help="optimal (default), multiplication or evaluation",
    )
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="threads (default: 1)")
    _shared.add_backend(parser)
    _shared.add_json(parser)


def run(arguments: Namespace) -> int:
    from isokat.benchmarks.exchange import timed_exchange
    from isokat.protocols.sidh import SIDH

    sidh = SIDH(
        arguments.set,
        backend=arguments.backend,
        algorithm=arguments.algorithm,
        strategy=arguments.strategy,
        jobs=arguments.jobs,
    )
    exchange = timed_exchange(sidh, arguments.seed)
    _shared.show(exchange, arguments)
    return 0 if exchange.agreed else 1
