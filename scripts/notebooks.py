"""Open or run the notebooks, on a Sage kernel of this Python.

Jupyter's configuration, data and history stay in the folder `jupyter` of this environment.
"""

import argparse
import json
import os
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

NOTEBOOKS = Path(__file__).resolve().parents[1] / "notebooks"
KERNEL = {"name": "sagemath", "display_name": "SageMath", "language": "sage"}
CELL_SECONDS = 1200


def prepare_jupyter() -> None:
    """Write the kernel, and point Jupyter at it and away from the user's own folders."""
    home = Path(sys.prefix, "jupyter")
    programs = [str(Path(prefix, "bin")) for prefix in (sys.prefix, sys.base_prefix)]
    kernel = {
        "argv": [sys.executable, "-m", "sage.repl.ipython_kernel", "-f", "{connection_file}"],
        "display_name": KERNEL["display_name"],
        "language": KERNEL["language"],
        "env": {"PATH": os.pathsep.join([*programs, "${PATH}"])},
    }
    folder = home / "data" / "kernels" / KERNEL["name"]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "kernel.json").write_text(json.dumps(kernel))
    # An environment layered over SageMath finds JupyterLab's pages in SageMath's own prefix.
    shared = [Path(prefix, "share", "jupyter") for prefix in (sys.prefix, sys.base_prefix)]
    os.environ.update(
        JUPYTER_PATH=os.pathsep.join(map(str, [home / "data", *shared])),
        JUPYTER_DATA_DIR=str(home / "data"),
        JUPYTER_CONFIG_DIR=str(home / "config"),
        JUPYTER_RUNTIME_DIR=str(home / "runtime"),
        JUPYTERLAB_DIR=str(next((s for s in shared if (s / "lab/static").is_dir()), home) / "lab"),
        IPYTHONDIR=str(home / "ipython"),
    )


def open_lab(options: list[str]) -> None:
    """Replace this process by JupyterLab."""
    ours = [
        f"--ServerApp.root_dir={NOTEBOOKS.parent}",  # so that links to the manual open
        f"--FileContentsManager.preferred_dir={NOTEBOOKS}",
        f"--KernelSpecManager.allowed_kernelspecs={KERNEL['name']}",
        f"--MappingKernelManager.default_kernel_name={KERNEL['name']}",
    ]
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *ours, *options])


def run(path: Path, *, save: bool) -> bool:
    """Run a notebook from top to bottom in a fresh kernel, and tell whether no cell failed."""
    import nbformat
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

    notebook, start = nbformat.read(path, as_version=4), time.monotonic()
    client = NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        force_raise_errors=True,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        with TemporaryDirectory() as sockets:
            client.config.KernelManager.update(transport="ipc", ip=str(Path(sockets, "kernel")))
            client.execute()
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        print(f"{path.name}: FAILED\n{error}", flush=True)
        return False
    if save:
        notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
        draft = path.with_suffix(".tmp")
        nbformat.write(notebook, draft)
        draft.replace(path)
    print(f"{path.name}: passed in {time.monotonic() - start:.0f} s", flush=True)
    return True


def main() -> int:
    if sys.argv[1:2] == ["open"]:
        prepare_jupyter()
        open_lab(sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["open", "run", "save"], help="save keeps the outputs")
    parser.add_argument("notebooks", nargs="+", type=Path, help="for open, JupyterLab's options")
    arguments = parser.parse_args()
    if missing := [str(path) for path in arguments.notebooks if not path.is_file()]:
        parser.error(f"no such notebook: {', '.join(missing)}")
    prepare_jupyter()
    passed = [run(path, save=arguments.action == "save") for path in arguments.notebooks]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
