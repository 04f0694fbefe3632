"""One run of `leaks`: read the options, load the library, have it examined, and report."""

import json
import os
import secrets
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from typing import Any

from isokat.base.errors import InputError, brief, unknown
from isokat.base.files import PathLike
from isokat.base.integers import as_integer
from isokat.base.plugins import family_part, family_parts
from isokat.base.progress import Progress, silent
from isokat.kat.encoding import encoding_for
from isokat.kat.key_spaces import keys_of, typed_key_space
from isokat.kat.leaks.classes import Secrets
from isokat.kat.leaks.machines import foreign_file, unfit_machine
from isokat.kat.leaks.report import FALSE_ALARM, LeakReport
from isokat.kat.library.loading import Library, load
from isokat.kat.process import DEFAULT_TIMEOUT, read_timeout
from isokat.kat.table import scheme_for
from isokat.parameters import built_in_sets, lookup
from isokat.parameters.registry import SetLike

DEFAULT_CALLS, MIN_CALLS, MAX_CALLS = 64, 2, 4096
TOY_CALLS, TOY_BITS = 512, 64
_EXTRA = ("iced_x86", "numpy", "threadpoolctl")


def find_leaks(
    parameters: SetLike,
    library: Library | PathLike | Sequence[PathLike],
    *,
    ops: str | Collection[str] | None = None,
    calls: int | None = None,
    seed: str | None = None,
    encoding: str | None = None,
    key_space: Any = None,
    timeout: float = DEFAULT_TIMEOUT,
    progress: Progress = silent,
) -> LeakReport:
    """Count a library's branches under different secrets, and report those that differ.

    `library` is a `Library`, or its paths. `calls` is the number of calls with each of the two
    secrets that differ most: more calls find fainter leaks. It is 64, or 512 on a toy set. The rest
    is as for `crosscheck`.
    """
    found = lookup(parameters)
    family: type[Secrets] | None = family_part(found.family, "leaks")
    if family is None:
        kinds = ", ".join(family_parts("leaks"))
        raise InputError(
            f"{found.name} has no classes of secrets; leaks is for the families {kinds}"
        )
    if not isinstance(library, Library | str | os.PathLike | list | tuple):
        raise InputError(f"the library must be a path or a list of paths, not {brief(library)}")
    library = library if isinstance(library, Library) else Library(library)
    chosen = [ops] if isinstance(ops, str) else [*(ops or ())]
    for op in chosen:
        if op not in family.ops:
            raise unknown("op with a secret", op, family.ops)
    usual = TOY_CALLS if found.p.bit_length() <= TOY_BITS else DEFAULT_CALLS
    calls = usual if calls is None else as_integer(calls, "calls")
    if not MIN_CALLS <= calls <= MAX_CALLS:
        raise InputError(f"calls must lie between {MIN_CALLS} and {MAX_CALLS}, not {brief(calls)}")
    timeout = read_timeout(timeout)
    scheme = scheme_for(found, "native")
    if (key_space := typed_key_space(key_space)) is not None:
        keys_of(scheme, key_space)
    layout = encoding and encoding_for(found, encoding).name
    seed = secrets.token_hex(4) if seed is None else str(seed)

    report = partial(LeakReport, found.name, str(library), seed, FALSE_ALARM)
    if obstacle := unfit_machine():
        return report(unshown=[obstacle])
    if missing := [name for name in _EXTRA if not find_spec(name)]:
        raise InputError(f"leaks needs {', '.join(missing)}: install the extra isokat[leaks]")
    from isokat.kat.leaks.examining import LeakRun

    options = [
        ("encoding", layout),
        ("key-space", None if key_space is None else json.dumps(key_space, default=int)),
        ("calls", None if calls == usual else calls),
        ("timeout", None if timeout == DEFAULT_TIMEOUT else timeout),
        ("seed", seed),
    ]
    is_file = found not in built_in_sets() and isinstance(parameters, str | os.PathLike)
    command = ["isokat", "leaks", str(parameters) if is_file else found.name]
    command += library.as_arguments()
    command += [f"--{name}={value}" for name, value in options if value is not None]
    interface = family_part(found.family, "library").interface(scheme, layout)
    with ExitStack() as stack:
        try:
            bound = stack.enter_context(load(library, interface, timeout))
        except InputError:
            if obstacle := foreign_file(library.paths):
                return report(unshown=[obstacle])
            raise
        run = LeakRun(family(bound, key_space), calls, seed, timeout, progress)
        run.examine_all(chosen)
        return report(run.examined, run.leaks(command), run.unshown, [*dict.fromkeys(run.notes)])
