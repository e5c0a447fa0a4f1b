PORT ?= 8000
SITES_PORT ?= 8101

BIN := .venv/bin
LOCK := requirements.lock
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet
INSTALL := $(PIP) install --constraint $(LOCK)
DEMO_STORE := .venv/demo-store
DEMO_SOURCES := .venv/demo-sources.toml
DEMO_DOMAINS := books automobiles airfares products

IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
PYTHONS := $(or $(PYTHON),python3 python3.14 python3.13 python3.12 python3.11 python)
# What an installation was made from. File dates would miss a checkout that was moved or copied.
INPUTS := { pwd -P; cat pyproject.toml $(LOCK); } | cksum
# The scripts of an environment name the folder that it was made in.
IS_MOVED := { test ! -L .venv && test -f $(BIN)/activate && ! grep -qF "$$(pwd -P)/.venv" $(BIN)/activate; }

.PHONY: help demo install install-dev test lint style types layers pytest lock venv
.NOTPARALLEL:

help:
	@echo 'make demo      ingest the example pages, harvest the example sites, and serve both (PORT=$(PORT) SITES_PORT=$(SITES_PORT))'
	@echo 'make install   install deepweave into .venv (PYTHON= chooses the Python of a new one)'
	@echo 'make test      run every check: lint, style, types, layers and pytest, each a target too'
	@echo 'make lock      bring $(LOCK) in line with pyproject.toml (LOCK_FLAGS=--upgrade renews every pin)'

demo: install
	@for domain in $(DEMO_DOMAINS); do \
		echo "deepweave ingest examples/$$domain --domain $$domain --store $(DEMO_STORE)"; \
		$(BIN)/deepweave ingest examples/$$domain --domain $$domain --store $(DEMO_STORE) || exit; \
	done
	DEEPWEAVE_STORE=$(DEMO_STORE) DEEPWEAVE_SOURCES_FILE=$(DEMO_SOURCES) \
	$(BIN)/python -m examples.live --no-browser --port $(SITES_PORT) --sources $(DEMO_SOURCES) -- sh -c \
		'$(BIN)/deepweave harvest --queries examples/live/watchlist.csv >/dev/null && exec $(BIN)/deepweave serve --port $(PORT)'

test: lint style types layers pytest

lint: install-dev
	$(BIN)/ruff check

style: install-dev
	$(BIN)/ruff format --check

types: install-dev
	$(BIN)/mypy

layers: install-dev
	$(BIN)/lint-imports

pytest: install-dev
	$(BIN)/pytest

# $(call install-once,WHAT,ARGUMENTS). The pip that comes with Python may be too old for the arguments.
install-once = $(INPUTS) | cmp -s - .venv/$@.done || { \
	echo 'Installing $(1) into .venv' && rm -f .venv/$@.done && \
	$(INSTALL) pip && $(INSTALL) --build-constraint $(LOCK) $(2) && \
	$(INPUTS) > .venv/$@.done; }

install: venv
	@$(call install-once,deepweave,--editable .)
	@$(BIN)/python -m compileall -q server  # as pip does for a wheel; Python may be told not to

install-dev: install
	@$(call install-once,the development tools,--group dev)

lock: venv
	$(PIP) install uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file $(LOCK) $(LOCK_FLAGS)

# An environment is made anew only if it cannot work: it was moved, or its Python is old or gone.
venv:
	@$(BIN)/python $(IS_RECENT) && ! $(IS_MOVED) || { \
		for python in $(PYTHONS); do \
			$$python $(IS_RECENT) && rm -rf .venv && exec $$python -m venv .venv; \
		done; \
		echo "deepweave needs Python 3.11 or newer, and $(firstword $(PYTHONS)) is" \
			"$$(command -v $(firstword $(PYTHONS)) >/dev/null && $(firstword $(PYTHONS)) -V 2>&1 || echo missing)." \
			"Install one, or name it: make $(MAKECMDGOALS) PYTHON=/path/to/python3.11" >&2; \
		exit 1; }
	@test -e $(BIN)/pip3 || $(BIN)/python -m ensurepip >/dev/null
