import json
import subprocess
import sys
from io import BytesIO, StringIO
from typing import NamedTuple

from isokat.__main__ import main
from isokat.kat.serving import serve

ISOKAT = [sys.executable, "-m", "isokat"]


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


def run_main(capsys, *arguments):
    """Run a command line in this process."""
    try:
        status = main([str(argument) for argument in arguments])
    except SystemExit as stop:
        status = stop.code
    return Outcome(status, *capsys.readouterr())


def run_python(code, cwd=None):
    result = subprocess.run([sys.executable, "-c", code], cwd=cwd, capture_output=True, text=True)
    return Outcome(result.returncode, result.stdout, result.stderr)


def replies(*lines, backend="native"):
    """Serve requests, given as objects or as raw bytes, and return the replies."""
    raw = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
    sink = StringIO()
    serve(BytesIO(b"\n".join(raw)), sink, backend)
    return [json.loads(line) for line in sink.getvalue().splitlines()]
