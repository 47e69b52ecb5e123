#!/bin/sh
# Builds the wheel, installs it outside the checkout, and uses it there.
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
# Lake rebuilds whatever differs from the wheel's sources, so the checkout's build only saves time.
build=$(venv/bin/python -c "from attnproof.core.lake.workspace import open_workspace
from attnproof.ledger.project import own_project
print(open_workspace(own_project()).folder)")
case "$build" in "$work"/cache/*) ;; *) echo "the wheel builds in $build"; exit 1 ;; esac
cp -a "$checkout/.lake/." "$build/.lake"
venv/bin/attnproof verify > verify.log || { cat verify.log; exit 1; }
tail -n 1 verify.log
venv/bin/attnproof bp infer asia -e xray=yes --certify asia.json > /dev/null
venv/bin/attnproof check asia.json
venv/bin/attnproof preisach simulate "$checkout/examples/busy-beaver-4.tm" | grep 107
venv/bin/attnproof symbols solve prop 'rain & !sun'
venv/bin/attnproof rank predict 37a1
venv/bin/attnproof cite bp.update > refs.bib
venv/bin/attnproof verify refs.bib --quick
venv/bin/attnproof report site
