PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadgroup

.PHONY: demo test test-all lint docs bench

demo: .venv/.with-
	@PATH="$(BIN):$$PATH" bash fixtures/demo.sh

test: .venv/.with-dev
	$(PYTEST) -m "not slow and not servers"

test-all: .venv/.with-dev,postgres,spark
	sh .ci/servers
	sh .ci/browser
	PPDM_ALL_ENGINES=1 $(PYTEST) -m "$(ONLY)"

lint: .venv/.with-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy --strict ppdm_sql

docs: .venv/.with-
	$(BIN)/python -m ppdm_sql.cli.reference > docs/cli.md

bench: .venv/.with-bench
	PATH="$(BIN):$$PATH" $(BIN)/python bench/speed.py $(ONLY)

# One stamp for each set of extras that has been installed.
.venv/.with-: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.with-%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[$*]"
	@touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv
