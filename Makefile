PYTHON ?= python3
BIN := .venv/bin

.PHONY: run reproduce bench lab test setup lint

# make run DATA=path/to/dataset opens your own data.
run: setup
	$(BIN)/streamlit run app.py $(if $(DATA),-- "$(DATA)")

# make reproduce DATA=path/to/dataset writes the papers' tables. ARGS="--seeds 1" adds options.
reproduce: setup
	$(if $(DATA),,$(error Name a dataset: make reproduce DATA=path/to/dataset))
	$(BIN)/bundle-explorer reproduce "$(DATA)" --protocol published $(ARGS)
	$(BIN)/bundle-explorer reproduce "$(DATA)" --protocol strict $(ARGS)

# make bench REAL=path/to/datasets adds the rows on the public datasets. ARGS="training pages" picks groups.
bench: setup
	$(BIN)/python -m benchmarks $(if $(REAL),--real "$(REAL)") $(ARGS)

lab: setup
	$(BIN)/jupyter lab notebooks

# Two processes of one thread each: the tests' models are too small to gain from a second thread.
test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadgroup

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
