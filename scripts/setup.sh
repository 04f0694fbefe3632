#!/usr/bin/env bash
# Create the virtual environment $1 with Sage in it, by the first route that is open.
#
#   ROUTE=system       a SageMath 10 already on the machine (SAGE_PYTHON names its Python)
#   ROUTE=conda        SageMath from conda-forge, installed into .sagemath/
#   ROUTE=passagemath  the passagemath wheels, for PYTHON (default python3)
set -euo pipefail

venv=$1
python=${PYTHON:-python3}

fail() { echo "setup: $*" >&2; exit 2; }

# -I keeps our own folder `sage` off the path.
has_sage_10() {
  "$1" -I -c 'import sys, sage.all, sage.version
sys.exit(not (sage.version.version.startswith("10.") and sys.version_info >= (3, 11)))' 2>/dev/null
}

system_python() {
  local candidate launcher=
  if command -v sage >/dev/null; then
    launcher=$(cd / && sage -c 'import sys; print(sys.executable)' 2>/dev/null) || true
  fi
  for candidate in "$launcher" "$python"; do
    if [ -n "$candidate" ] && has_sage_10 "$candidate"; then echo "$candidate"; return; fi
  done
}

conda_tool() { command -v micromamba || command -v mamba || command -v conda || true; }

# The .pth file reaches a Sage that itself lives in a virtual environment.
layer_over() {
  local packages='import sysconfig; print(sysconfig.get_path("platlib"))' home gp
  "$1" -m venv --clear --system-site-packages "$venv"
  home=$("$1" -I -c "$packages")
  echo "$home" >"$("$venv/bin/python" -I -c "$packages")/sagemath.pth"
  gp=$(dirname "$(command -v "$1")")/gp
  if [ -x "$gp" ]; then ln -s "$gp" "$venv/bin/gp"; fi
}

rm -f "$venv/bin/sage" # ours, which must not pass for the system's
route=${ROUTE:-}
sage_python=${SAGE_PYTHON:-}
if [ -z "$sage_python" ] && [ "${route:-system}" = system ]; then sage_python=$(system_python); fi
if [ -z "$route" ]; then
  if [ -n "$sage_python" ]; then route=system
  elif [ -n "$(conda_tool)" ]; then route=conda
  else route=passagemath
  fi
fi

command -v "${CC:-cc}" >/dev/null || fail "a C compiler is needed (GCC or Clang)"
echo "setup: taking the $route route" >&2
case $route in
  system)
    has_sage_10 "${sage_python:-false}" || fail "no SageMath 10 found; set SAGE_PYTHON to its Python"
    layer_over "$sage_python"
    ;;
  conda)
    [ -n "$(conda_tool)" ] || fail "the conda route needs micromamba, mamba or conda"
    if ! has_sage_10 .sagemath/bin/python; then
      rm -rf .sagemath
      "$(conda_tool)" create --yes --quiet --prefix "$PWD/.sagemath" \
        --override-channels --channel conda-forge sage=10.9
    fi
    layer_over "$PWD/.sagemath/bin/python"
    ;;
  passagemath)
    "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
      fail "Python 3.11 or later is needed; set PYTHON"
    "$python" -m venv --clear "$venv"
    ;;
  *) fail "unknown ROUTE '$route'; choose system, conda or passagemath" ;;
esac
echo "$route" >"$venv/route"
