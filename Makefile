PYTHON ?= python3
BIN := .venv/bin
COLAB ?= $(BIN)/python
UV_INSTALL := $(BIN)/python -m tools.install --quiet
INSTALL := $(UV_INSTALL) --python $(BIN)/python --constraint constraints.txt

# Many containers set this. uv compiles nothing, so each kernel would then compile pandas afresh.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book site lab test refresh bench

book: .venv/compiling
	$(BIN)/voting book

site: .venv/compiling
	$(BIN)/voting book --out _build/site

lab: .venv/compiling
	$(BIN)/voting lab

# pytest runs the unit, property and doc tests, nbval on each chapter, the book build with warnings
# as errors, the students' notebooks on Colab's libraries, and the browser tests. loadfile keeps a
# chapter's cells together in one kernel, and every core already has a worker, so more threads would
# only wait for one another.
test: .venv/maintainer .venv/colab/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --num-workers 2
	$(BIN)/lint-imports --no-logo
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

refresh: .venv/maintainer
	$(BIN)/python -m tools.refresh $(CHAPTER)

bench: .venv/peers
	$(BIN)/python -m benchmarks $(GROUP)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv --clear --without-pip .venv || { rm -rf .venv; exit 1; }

# pip is for you, and for %pip in a notebook.
.venv/reader: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing the course into .venv..."
	$(INSTALL) --editable . pip
	@touch $@

# pip spends most of its time compiling the libraries. Here that is done beside the first command,
# starting with those that the build imports a few seconds in.
SOON := sphinx docutils IPython/core sqlalchemy/sql sqlalchemy/orm sqlalchemy/engine pandas/core
.venv/compiling: .venv/reader
	@nice $(BIN)/python -m compileall -qq $(SOON:%=.venv/lib/*/site-packages/%) .venv/lib >/dev/null 2>&1 &
	@touch $@

.venv/maintainer: .venv/reader
	$(INSTALL) --editable ".[dev,teach]"
	@touch $@

# Colab has Python 3.13. To match that too, add COLAB=python3.13 the first time.
.venv/colab/installed: tools/colab.txt | .venv/reader
	$(COLAB) -m venv --clear --without-pip .venv/colab
	$(UV_INSTALL) --python .venv/colab/bin/python --requirement tools/colab.txt
	@touch $@

# crowd-kit asks for PyTorch, which the two methods that we time never load.
.venv/peers: .venv/maintainer
	$(INSTALL) --editable ".[bench]"
	$(INSTALL) --no-deps crowd-kit
	@touch $@
