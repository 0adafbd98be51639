PYTHON ?= python3
VENV ?= .venv
PYTHON313 ?= python3.13
CBRKIT_VENV ?= .venv-cbrkit
BIN := $(VENV)/bin

.PHONY: demo test test-cbrkit lint benchmark catalogue

demo: $(VENV)/.installed
	$(BIN)/cbrtext profile demo

test: lint
	$(BIN)/pytest -q --numprocesses 2 --dist worksteal

# cbrkit needs Python 3.13, so it has an environment of its own. The import makes sure that the tests cannot skip.
test-cbrkit: $(CBRKIT_VENV)/.installed
	$(CBRKIT_VENV)/bin/python -c "import cbrkit"
	$(CBRKIT_VENV)/bin/pytest -q tests/adapters/test_cbrkit.py

$(CBRKIT_VENV)/.installed: pyproject.toml
	$(PYTHON313) -m venv $(CBRKIT_VENV)
	$(CBRKIT_VENV)/bin/pip install --quiet --editable . "cbrkit>=1.7" hypothesis pandas pytest
	touch $@

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: $(VENV)/.installed-benchmarks
	$(BIN)/python -m benchmarks $(ONLY)

catalogue: $(VENV)/.installed
	$(BIN)/python -c "from cbrtext.reporting.catalogue import write_catalogue; write_catalogue('docs')"

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
