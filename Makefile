PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
# The tests start many processes, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-all test-js lint bench

run: $(VENV)/.installed
	$(BIN)/python manage.py demo
	$(BIN)/python manage.py serve $(ARGS)

test: $(VENV)/.installed-dev test-js
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.installed-dev test-js
	$(PYTEST) $(ARGS)

test-js: node_modules
	npm test --silent

lint: $(VENV)/.installed-dev node_modules
	npm run --silent lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

bench: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.speed $(ARGS)

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Smellsort needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

$(VENV)/.installed-dev: requirements-dev.txt $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --no-compile -r requirements-dev.txt
	touch $@

node_modules: package-lock.json
	npm ci --silent
	touch $@
