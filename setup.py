"""Map the three source folders to their installed names, and declare the one extension."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

FOLDERS = {"isokat": "sage", "isokat.native": "cython", "isokat.vectors": "vectors"}


def subpackages() -> list[str]:
    markers = sorted(Path("sage").rglob("__init__.py"))
    return [".".join(("isokat", *marker.parent.parts[1:])) for marker in markers]


def native_files(*patterns: str) -> list[str]:
    return sorted(str(path) for pattern in patterns for path in Path("cython").rglob(pattern))


core = Extension(
    "isokat.native.core",
    ["cython/core.pyx", *native_files("*.c")],
    depends=native_files("*.h", "*.pxi"),
    include_dirs=["cython"],
    extra_compile_args=["-O2", "-g0"],
)

setup(
    packages=[*FOLDERS, *subpackages()],
    package_dir=FOLDERS,
    include_package_data=False,
    ext_modules=cythonize([core], build_dir="build/cythonized", language_level=3),
)
