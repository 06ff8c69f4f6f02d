PYTHON ?= python3
BIN := .venv/bin

.PHONY: run lab test setup lint

# make run DATA=path/to/dataset opens your own data.
run: setup
	$(BIN)/streamlit run app.py $(if $(DATA),-- "$(DATA)")

lab: setup
	$(BIN)/jupyter lab notebooks

test: setup
	$(BIN)/pytest

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
