PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
# pip would compile the bytecode on one core. A few files of torch are for a newer Python.
COMPILE := $(BIN)/python -m compileall -qq -j 0 .venv/lib python || true

.PHONY: setup verify lock lint test wheel-test floors-test benchmark

# The shim puts `lake` on the PATH of an activated environment.
setup: .venv/.installed
	@lean=$$($(BIN)/attnproof toolchain) && if ! [ "$$lean" -ef $(BIN) ]; then \
	  printf '#!/bin/sh\nexport PATH="%s:$$PATH"\nexec "%s/lake" "$$@"\n' "$$lean" "$$lean" \
	    > $(BIN)/lake && chmod +x $(BIN)/lake; fi

verify: setup
	$(BIN)/attnproof verify

lock: setup
	$(BIN)/attnproof verify --update-lock
	$(BIN)/python scripts/write_verdicts.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test: setup .venv/.installed-dev
	$(BIN)/lake build --wfail
	$(BIN)/attnproof verify
	$(MAKE) --no-print-directory lint wheel-test floors-test
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

wheel-test: setup .venv/.installed-dev
	sh tests/wheel.sh

floors-test: .venv/.installed-dev
	$(BIN)/python scripts/check_floors.py

benchmark: setup .venv/.installed-dev
	$(BIN)/python benchmarks/inference.py
	$(BIN)/python benchmarks/scan.py
	$(BIN)/python benchmarks/step.py
	$(BIN)/python benchmarks/forward.py
	$(BIN)/python benchmarks/commands.py

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "needs Python 3.11 or later")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the Python packages into .venv"
	@$(INSTALL) --editable .
	@$(COMPILE)
	@touch $@

.venv/.installed-dev: .venv/.installed
	@$(INSTALL) --editable '.[dev,dojo]'
	@$(COMPILE)
	@touch $@
