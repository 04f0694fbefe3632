#!/usr/bin/env bash
# Install the last commit outside the checkout in both ways, and use each install.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

generates_and_verifies() {
  local isokat=$1/bin/isokat set
  for set in csidh-512 heo-toy sidh-toy yoo-toy chs-127 sqisign-toy csurf-toy dctidh-toy csi-fish-toy; do
    "$isokat" generate "$set" --out out
    cmp "out/$set.json" "$root/vectors/$set.json"
    "$isokat" verify "out/$set.json" | tail -n 1
  done
  cmp out/field-csidh-512.json.bz2 "$root/vectors/field-csidh-512.json.bz2"
  "$isokat" crosscheck csidh-toy -- "$isokat" serve | tail -n 1
}

echo "-- a wheel built from the sdist, without Sage"
git clone --quiet "$root" source
"${PYTHON:-python3}" -m venv small
small/bin/pip install --quiet build
small/bin/python -m build --outdir dist source >build.log 2>&1 || { cat build.log; exit 1; }
small/bin/pip install --quiet dist/*.whl
generates_and_verifies small

echo "-- pytest in an unrelated project, with warnings as errors"
small/bin/pip install --quiet pytest
mkdir unrelated
echo 'def test_it(isokat_crosscheck): assert callable(isokat_crosscheck)' >unrelated/test_it.py
(cd unrelated && ../small/bin/pytest -q -W error && ../small/bin/python -W error -m pytest -q)

echo "-- from git, with passagemath"
"${PYTHON:-python3}" -m venv full
full/bin/pip install --quiet --upgrade pip  # pip 23 refuses a git+file URL that has no host
full/bin/pip install --quiet "isokat[passagemath] @ git+file://$root"
generates_and_verifies full
full/bin/isokat verify out/heo-toy.json --backend reference | tail -n 1
full/bin/isokat check csidh-toy | tail -n 1
