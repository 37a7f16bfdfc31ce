PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/relang

.PHONY: demo test lint kenlm bench api

demo: $(VENV)/.base
	$(BIN)/python examples/demo.py

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@

# Builds KenLM's programs from its source distribution. docs/backends.md lists the system packages that this needs.
kenlm: | $(BIN)/python
	@if [ -x "$(CACHE)/bin/lmplz" ]; then echo "lmplz is already in $(CACHE)/bin"; exit; fi; \
	set -ex; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(BIN)/python -m pip download -q --no-deps --no-binary kenlm -d "$$work" kenlm==0.3.0; \
	tar -xzf "$$work"/kenlm-0.3.0.tar.gz -C "$$work"; \
	cmake -S "$$work/kenlm-0.3.0" -B "$$work/build" -DCMAKE_BUILD_TYPE=Release; \
	cmake --build "$$work/build" --parallel "$$(getconf _NPROCESSORS_ONLN)" --target lmplz query build_binary; \
	mkdir -p "$(CACHE)/bin"; \
	cd "$$work/build/bin" && cp query build_binary lmplz "$(CACHE)/bin"
