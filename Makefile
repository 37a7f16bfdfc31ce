PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/relang

.PHONY: demo test lint docs kenlm bench

demo: $(VENV)/.base
	$(BIN)/python examples/demo.py

test: $(VENV)/.dev
	$(BIN)/python -m pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

docs: $(VENV)/.dev
	$(BIN)/mkdocs build

# docs/reference/benchmarks.md describes DATA. `make bench DATA=folder ONLY=selection` runs one benchmark.
ONLY ?= cluster_speed cluster_quality cluster_wordlists cluster_support letter_distances nearest mining factored \
	reading units word_models model_files scoring mixing pruning transliterate selection workers borrow borrow_wide \
	tasks exports translation every_job
bench: $(ONLY:%=bench-%)

bench-%: $(VENV)/.bench
	$(BIN)/python examples/benchmarks/$*.py $(INPUT) $(ARGUMENTS_$*)

FOLDER = $(or $(DATA),$(error give the corpora's folder: make bench DATA=folder))
ARGUMENTS_factored = --all
ARGUMENTS_translation = "$(FOLDER)/europarl" es it pt --related-pairs 30000 --dev-pairs 1000 --order 3
bench-cluster_quality bench-letter_distances bench-nearest bench-units bench-mixing: INPUT = "$(FOLDER)"
bench-cluster_wordlists bench-cluster_support bench-mining bench-tasks bench-exports bench-every_job: INPUT = "$(FOLDER)"
bench-transliterate bench-selection bench-borrow bench-borrow_wide: INPUT = "$(FOLDER)"
bench-reading bench-word_models bench-model_files bench-scoring bench-pruning bench-workers: INPUT = "$(FOLDER)/europarl"

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@

$(VENV)/.bench: $(VENV)/.dev | kenlm
	$(BIN)/python -m pip install -q -e ".[kenlm]" pygtrie scikit-learn
	$(BIN)/python -m pip install -q --no-deps pyctcdecode  # It runs on NumPy 2, though it asks for an older one.
	touch $@

# Builds KenLM's programs from its source distribution. docs/reference/backends.md lists what this needs.
# Since Boost 1.69 its "system" library is only headers, and 1.89 dropped the stub that KenLM asks CMake for.
kenlm: | $(BIN)/python
	@if [ -x "$(CACHE)/bin/lmplz" ]; then echo "lmplz is already in $(CACHE)/bin"; exit; fi; \
	set -ex; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; \
	$(BIN)/python -m pip download -q --no-deps --no-binary kenlm -d "$$work" kenlm==0.3.0; \
	tar -xzf "$$work"/kenlm-0.3.0.tar.gz -C "$$work"; \
	sed -i.old '/^ *system *$$/d' "$$work/kenlm-0.3.0/CMakeLists.txt"; \
	cmake -S "$$work/kenlm-0.3.0" -B "$$work/build" -DCMAKE_BUILD_TYPE=Release; \
	cmake --build "$$work/build" --parallel "$$(getconf _NPROCESSORS_ONLN)" --target lmplz query build_binary; \
	mkdir -p "$(CACHE)/bin"; \
	cd "$$work/build/bin" && cp query build_binary lmplz "$(CACHE)/bin"
