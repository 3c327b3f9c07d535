PYTHON ?= python3

.PHONY: demo test lint bench

demo: .venv-demo/installed
	.venv-demo/bin/dqs cleanse examples/addresses.csv --kb reference \
		--map Address=street --map State=us-ca-state --map Country=country

test: .venv/installed
	.venv/bin/pytest -q -n auto --dist loadgroup

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# One benchmark of tests/benchmarks, on an installed copy: make bench NAME=cleanse_csv ARGS=--large
bench:
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/pip install -q ".[bench]"
	.venv-bench/bin/python -m tests.benchmarks.$(NAME) $(ARGS)

.venv-demo/installed: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install -q -e .
	touch $@

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install -q -e ".[dev]"
	touch $@
