# `make` builds the bundled course, and `make test` tests lemmalab. Both set up .venv first.
PYTHON ?= python3
INSTALL = .venv/bin/python -m pip install --quiet --disable-pip-version-check
PYTEST = .venv/bin/python -m pytest --numprocesses auto --dist loadgroup

.PHONY: run test test-all test-oldest lint mutation bench lock

run: .venv/installed
	.venv/bin/lemmalab run

test: .venv/installed
	$(PYTEST) -m "not slow"

test-all: .venv/installed
	$(PYTEST)

test-oldest:
	uv venv --quiet --clear --python 3.11 .venv/oldest
	uv pip install --quiet --python .venv/oldest --resolution lowest-direct --editable .
	uv pip install --quiet --python .venv/oldest pytest pytest-xdist hypothesis h5py joblib
	$(subst .venv,.venv/oldest,$(PYTEST)) -m "not slow" \
		--ignore tests/documents/test_browser.py --ignore tests/preview/test_live.py
	cd .venv/oldest && bin/lemmalab init course && cd course && ../bin/lemmalab run

lint: .venv/installed
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/snakefmt --check Snakefile workflow

mutation: run
	.venv/bin/python tests/mutation/slips.py
	.venv/bin/python tests/mutation/run.py

bench: .venv/installed
	$(INSTALL) --constraint requirements.lock --requirement benchmarks/requirements.txt
	.venv/bin/python benchmarks/run.py
	.venv/bin/python benchmarks/commands.py
	.venv/bin/python benchmarks/preview.py
	.venv/bin/python benchmarks/imports.py

lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--prerelease disallow --no-header --no-annotate --quiet --output-file requirements.lock

.venv/installed: requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("lemmalab needs Python 3.11 or newer: make PYTHON=..." if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.lock
	$(INSTALL) --no-deps --editable .
	.venv/bin/python -m compileall -q src
	touch $@
