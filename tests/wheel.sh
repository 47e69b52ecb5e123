#!/bin/sh
# Builds the wheel, installs it outside the checkout, and uses it there from an empty cache.
set -eu
checkout=$(pwd)
lean=$(.venv/bin/attnproof toolchain)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

.venv/bin/python -m build --outdir "$work" . > "$work/build.log" 2>&1 || { cat "$work/build.log"; exit 1; }
.venv/bin/python -m venv "$work/venv"
cd "$work"
venv/bin/python -m pip install --quiet --constraint "$checkout/constraints.txt" ./*.whl

export ATTNPROOF_CACHE="$work/cache" PATH="$lean:$PATH"
venv/bin/attnproof verify > verify.log || { cat verify.log; exit 1; }
tail -n 1 verify.log
venv/bin/attnproof bp infer asia -e xray=yes --certify asia.json > /dev/null
venv/bin/attnproof check asia.json
test -d "$work/cache/builds"
