PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint benchmark catalogue

demo: $(VENV)/.installed
	$(BIN)/cbrtext profile demo

test: lint
	$(BIN)/pytest -q --numprocesses 2 --dist worksteal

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
