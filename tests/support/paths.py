from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def shared_data(name):
    """Return the path of another project's test file. Skip only where ../shared is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not (ROOT.parent / "shared").exists():
        pytest.skip(f"needs ../shared/data/{name}, which is not part of this repository")
    if not path.exists():
        pytest.fail(f"../shared/data lacks {name}")
    return path
