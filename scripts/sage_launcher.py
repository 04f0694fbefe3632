"""The `sage` of the environment that `make setup` makes: Sage's preparser on this Python.

Usage: sage FILE.sage [ARGUMENTS] | sage FILE.py [ARGUMENTS] | sage -c CODE | sage -python ...
Anything else, such as a prompt, goes to the command of the Sage underneath.
"""

import os
import runpy
import sys
import tokenize
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from isokat import _sage

TOP_LEVELS = ("sage.all_cmdline", "sage.all", "sage.all__sagemath_schemes")


def run(source: str, name: str) -> None:
    """Run Sage code as the main module, with Sage's names defined."""
    if not find_spec("sage.repl"):
        sys.exit(f"sage: no preparser; run {sys.executable} -m pip install passagemath-repl")
    main = sys.modules["__main__"] = ModuleType("__main__")
    names = vars(_sage.load(next(filter(find_spec, TOP_LEVELS))))
    vars(main).update({key: value for key, value in names.items() if key[0] != "_"}, __file__=name)
    exec(compile(_sage.load("sage.repl.preparse").preparse_file(source), name, "exec"), vars(main))


def main() -> None:
    first, *rest = sys.argv[1:] or [""]
    if first == "-c" and rest:
        sys.argv = [first, *rest[1:]]
        run(rest[0], "<string>")
    elif first in ("-python", "--python"):
        os.execv(sys.executable, [sys.executable, *rest])
    elif first.endswith((".sage", ".py")):
        if not Path(first).is_file():
            sys.exit(f"sage: no such file: {first}")
        sys.argv = [first, *rest]
        sys.path.append(str(Path(first).resolve().parent))
        if first.endswith(".py"):
            runpy.run_path(first, run_name="__main__")
            return
        with tokenize.open(first) as file:
            source = file.read()
        run(source, first)
    elif first != "-c" and find_spec("sage.cli"):
        runpy.run_module("sage.cli", run_name="__main__")
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
