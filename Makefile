PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test install critic bench docs

demo: .venv/.installed critic
	@$(BIN)/ramblebot demo

install: .venv/.installed critic
	@echo "Installed: $(BIN)/ramblebot"

# Says why if it fails, and never stops make. RAMBLEBOT_CRITIC=off skips it.
ifneq ($(RAMBLEBOT_CRITIC),off)
critic: .venv/.installed-critic
	@test ! -e $< || $(BIN)/ramblebot critic install || true
endif

# The tests that need the critic's model are skipped where it is not installed.
test: .venv/.installed-test .venv/.installed-critic
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n 3

# Other histories: make bench CORPUS=my-export.jsonl
bench: .venv/.installed-bench critic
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

# Wheels only and no retries, so that it gives up quickly.
.venv/.installed-critic: pyproject.toml | .venv/.installed
	@$(BIN)/python -m pip install --quiet --only-binary :all: --retries 0 --timeout 8 --editable ".[critic]" \
		2>.venv/critic.log && touch $@ || \
		echo "The critic was not installed, and ramblebot works without it: pip failed; see .venv/critic.log." >&2

# cobe pins an old PyStemmer, and works with the current one.
.venv/.installed-bench: .venv/.installed
	$(BIN)/python -m pip install --quiet markovify==0.9.4 scikit-learn
	$(BIN)/python -m pip install --quiet --no-deps cobe==3.0.1
	@touch $@
