PYTHON ?= python3
# Lints and formats the pages' script. It needs Node.js, and npx fetches it on first use.
BIOME = npx --yes @biomejs/biome@2.6.12
# Checks the accessibility of each page in the browser tests.
AXE = node_modules/axe-core/axe.min.js

.PHONY: demo test test-floors lint bench

demo: .venv-demo/installed
	.venv-demo/bin/dqs cleanse examples/addresses.csv --kb reference \
		--map Address=street --map State=us-ca-state --map Country=country
	.venv-demo/bin/dqs match examples/shop.csv --key Id

test: .venv/installed $(AXE)
	.venv/bin/pytest -q -n auto --dist loadgroup

# The tests that need no Spark, browser or fuzzer, on the oldest release allowed of each dependency.
test-floors: .venv-floors/installed
	.venv-floors/bin/pytest -q -n auto --dist loadgroup \
		--ignore tests/spark --ignore tests/web/pages -k "not schemathesis"

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	$(BIOME) check --error-on-warnings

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

$(AXE):
	npm install --silent --prefix . --no-save --no-package-lock axe-core@4.14.1

FLOORS = --python .venv-floors/bin/python
.venv-floors/installed: pyproject.toml .venv/installed
	$(PYTHON) -m venv --clear --without-pip .venv-floors
	.venv/bin/uv pip install -q $(FLOORS) --resolution lowest-direct -e ".[mysql,postgres,web]"
	.venv/bin/uv pip freeze -q $(FLOORS) --exclude-editable >.venv-floors/floors.txt
	.venv/bin/uv pip install -q $(FLOORS) --constraints .venv-floors/floors.txt \
		hypothesis openpyxl polars pycountry pytest pytest-xdist python-calamine requests \
		scikit-learn sqlglot xlsxwriter
	touch $@
