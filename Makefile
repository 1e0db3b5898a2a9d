PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test install bench docs

demo: .venv/.installed
	@$(BIN)/ramblebot demo

install: .venv/.installed
	@echo "Installed: $(BIN)/ramblebot"

test: .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 3

# Other histories: make bench CORPUS=my-export.jsonl
bench: .venv/.installed-bench
	$(BIN)/python -m benchmarks speed $(CORPUS)
	$(BIN)/python -m benchmarks quality $(CORPUS)

docs: .venv/.installed
	$(BIN)/python -m tests.test_docs

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/.installed-test: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	@touch $@ .venv/.installed

# cobe pins an old PyStemmer, and works with the current one.
.venv/.installed-bench: .venv/.installed
	$(BIN)/python -m pip install --quiet markovify==0.9.4
	$(BIN)/python -m pip install --quiet --no-deps cobe==3.0.1
	@touch $@
