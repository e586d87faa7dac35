PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: install dev demo test lint

install: $(VENV)/.installed
dev: $(VENV)/.dev

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	@# Take a CPU build of PyTorch if pip has one on disk; the usual one brings gigabytes of CUDA.
	@$(BIN)/python -c "import torch" 2>/dev/null \
		|| $(BIN)/pip install --quiet --no-index --no-deps "torch==2.13.0" 2>/dev/null || true
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@

demo: install
	$(BIN)/lissom sample src/lissom/data/1ubi.pdb -n 250 -o out --overwrite
	$(BIN)/lissom evaluate out/1ubi
	@echo "The ensemble is in out/1ubi: open report.html in a browser."

test: dev
	$(BIN)/pytest -q

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
