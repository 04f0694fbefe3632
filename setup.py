"""Map the three source folders to their installed names, and declare the one extension."""

import sys
from pathlib import Path
from subprocess import check_output

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_py import build_py

FOLDERS = {"isokat": "sage", "isokat.native": "cython", "isokat.vectors": "vectors"}


def subpackages() -> list[str]:
    markers = sorted(Path("sage").rglob("__init__.py"))
    return [".".join(("isokat", *marker.parent.parts[1:])) for marker in markers]


def native_files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path("cython").rglob(pattern))


def generated_kernels() -> str:
    """Write the MULX kernels, and return the folder that holds them."""
    header = Path("build/generated/mulx_generated.h")
    header.parent.mkdir(parents=True, exist_ok=True)
    modules = (f"kernels.{Path(name).stem}" for name in native_files("generate_*.py"))
    texts = (check_output([sys.executable, "-EBm", module], cwd="cython") for module in modules)
    header.write_bytes(b"".join(texts))
    return str(header.parent)


class BuildWithInit(build_py):
    """Install an empty isokat/__init__.py, which the folder `sage` must not hold.

    Without it pytest, looking for our plugin's top-level package, warns in every other project.
    """

    def run(self) -> None:
        super().run()
        if not self.editable_mode:
            Path(self.build_lib, "isokat", "__init__.py").touch()


core = Extension(
    "isokat.native.core",
    ["cython/core.pyx", *native_files("*.c")],
    depends=native_files("*.h", "*.pxi", "*.py"),
    include_dirs=["cython", generated_kernels()],
    extra_compile_args=["-O2", "-g0"],
)

setup(
    packages=[*FOLDERS, *subpackages()],
    package_dir=FOLDERS,
    include_package_data=False,
    cmdclass={"build_py": BuildWithInit},
    ext_modules=cythonize([core], build_dir="build/cythonized", language_level=3),
)
