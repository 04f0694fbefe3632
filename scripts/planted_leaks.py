"""Build highctidh's CTIDH-512 as it is and with planted leaks, and check what `leaks` says."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from isokat.kat.leaks import find_leaks

MARK = "/* planted */"
SOURCES = (
    "crypto_classify.c crypto_declassify.c csidh.c elligator.c fp2fiat.c mont.c poly.c "
    "randombytes.c random.c skgen.c steps.c steps_untuned.c validate.c int32_sort.c fp_inv512.c "
    "fp_sqrt512.c primes512.c"
)
FLAGS = (
    "-O2 -g -w -fPIC -fwrapv -DGETRANDOM -D_PYTHON -DBITS=512 -DHIGHCTIDH_PORTABLE=0 "
    "-DPLATFORM=x86_64 -DPLATFORM_SIZE=64 -DNAMESPACEBITS(x)=highctidh_512_##x "
    "-DNAMESPACEGENERIC(x)=highctidh_##x"
)


class Plant(NamedTuple):
    """The first `old` in a file becomes `new`. A line with the mark must be reported first."""

    file: str = "csidh.c"
    old: str = ""
    new: str = ""
    result: str = "LEAK"


PLANTS = {
    "none": Plant(result="NONE FOUND"),
    "skipped-dummy": Plant(
        old="xISOG_matryoshka(&Anew", new=f"if (maskisogeny) {MARK}\nxISOG_matryoshka(&Anew"
    ),
    "one-skipped-dummy": Plant(
        old="xISOG_matryoshka(&Anew",
        new=f"if (target[i] != 13 || maskisogeny) {MARK}\nxISOG_matryoshka(&Anew",
    ),
    "sign": Plant(
        old="proj_cswap(&P[0],&P[1],-targetnegative[i]);",
        new=f"if (targetnegative[i]) {MARK}\nproj_cswap(&P[0],&P[1],1);",
    ),
    "no-coin": Plant(old="maskrightorder &= random_coin", new="random_coin"),
    "unpadded-chain": Plant(
        old="&K,targetdac[j],targetdaclen[j],targetmaxdaclen[j]",
        new="&K,targetdac[j],targetdaclen[j],targetdaclen[j]",
    ),
    "memcmp": Plant(
        old="xA24(&A24,&A);\n        if",
        new=f"volatile int same = memcmp(&A, &Anew, sizeof A); {MARK}\nxA24(&A24,&A);\nif",
    ),
    # Counting cannot see an address.
    "table-index": Plant(
        old="&K,targetprime[i],", new="&K,primes[targetindex[i]],", result="NONE FOUND"
    ),
}


def compiled(source: Path, file: Path) -> Path:
    target = file.with_suffix(".o")
    if not target.exists() or target.stat().st_mtime < file.stat().st_mtime:
        command = ["cc", *FLAGS.split(), f"-I{source}", "-c", file, "-o", target]
        subprocess.run(command, check=True, cwd=source)
    return target


def build(source: Path, name: str) -> tuple[Path, int | None]:
    """Return the library, and the line that has the mark."""
    plant, library = PLANTS[name], source / f"{name}.so"
    text = (source / plant.file).read_text()
    if plant.old not in text:
        sys.exit(f"{plant.file} has changed, so {name} cannot be planted")
    text = text.replace(plant.old, plant.new, 1)
    (changed := source / f"planted-{name}.c").write_text(text)
    files = [changed if file == plant.file else source / file for file in SOURCES.split()]
    objects = [compiled(source, file) for file in files]
    subprocess.run(
        ["cc", "-shared", "-Wl,-Bsymbolic,-z,noexecstack", "-o", library, *objects], check=True
    )
    return library, text.partition(MARK)[0].count("\n") + 1 if MARK in text else None


def check(source: Path, name: str) -> bool:
    library, line = build(source, name)
    start, report = time.monotonic(), find_leaks("ctidh-512", library)
    is_right = report.result == PLANTS[name].result and (not line or report.leaks[0].line == line)
    calls, seconds = sum(x.calls for x in report.examined), time.monotonic() - start
    first = f", first in {report.leaks[0].place}" if report.leaks else ""
    print(f"{name}: {report.result}, {calls} calls, {seconds:.0f} s{first}", flush=True)
    if not is_right:
        print(f"That is not what was planted:\n{report}")
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="the unpacked package")
    parser.add_argument("names", nargs="*", help=f"of {', '.join(PLANTS)} (default: all)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in PLANTS]:
        parser.error(f"no such leak: {', '.join(unknown)}")
    results = [check(arguments.source.resolve(), name) for name in arguments.names or PLANTS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
