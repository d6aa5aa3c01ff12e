PYTHON ?= python3
BIN := .venv/bin

.PHONY: lab staff handout demo slides hosts test bench env

lab: env  # a student's own copy of the course, in work/
	$(BIN)/classlib lab

staff: env  # the repository itself, with Formgrader
	$(BIN)/classlib lab --staff

handout: env  # the zip that students get
	$(BIN)/classlib handout

demo: env  # a simulated class, graded under demo/
	$(BIN)/python -m classlib.demo

slides: .venv/.dev  # walk the published decks, and name each slide that overflows
	$(BIN)/pytest tests/site/test_decks.py -k every_slide

hosts: .venv/.dev  # run every handed-out notebook on Colab's versions and on our lower bounds
	$(BIN)/python -m tests.handout.hosts $(ONLY)

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/classlib build --check
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

bench: .venv/.dev  # ONLY="checks grading" runs some
	$(BIN)/python -m benchmarks $(ONLY)

env: .venv/.installed

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "classlib needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

# The browser tests use a Chromium on PATH if there is one, and otherwise Playwright's own.
.venv/.dev: .venv/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	command -v chromium || command -v chromium-browser || command -v google-chrome \
		|| $(BIN)/playwright install chromium
	@touch $@
