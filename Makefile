# The same as the README's uv commands, for those who have make and a Python.
PYTHON ?= python3
BIN = .venv/bin
# Modules are compiled when they are first used, and most never are.
INSTALL = $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
CATALOGUES = $(wildcard */locale/*/LC_MESSAGES/*.po)
# An old Python must be able to run this too.
IS_SUITABLE = -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2> /dev/null

.PHONY: run test lint venv

run: .venv/has-daing $(if $(DATABASE_URL)$(REDIS_URL),.venv/has-server)
	$(BIN)/daing serve --demo $(ARGS)

test: .venv/has-test
	$(BIN)/pytest --numprocesses auto $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy daing ground corpora annotation evaluation importing
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# A .venv whose Python is unsuitable or gone is replaced, but only once there is a better one.
HAS_VENV := $(shell $(BIN)/python $(IS_SUITABLE) && echo yes)
venv:
	@$(PYTHON) $(IS_SUITABLE) || { \
		echo "Daing needs Python 3.11 to 3.14, but $(PYTHON) is: $$($(PYTHON) --version 2>&1)"; \
		echo "Name another, as in 'make run PYTHON=python3.13', or use the README's uv command,"; \
		echo "which fetches a Python by itself."; \
		exit 1; } >&2
	@$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/has-daing: pyproject.toml constraints.txt $(CATALOGUES) $(if $(HAS_VENV),,venv)
	@echo "Installing Daing into .venv. The first time takes a minute or two."
	@# uv makes a .venv without pip.
	@test -e $(BIN)/pip3 || $(BIN)/python -m ensurepip --default-pip > /dev/null
	$(INSTALL) --editable .
	@touch $@

# Any extra in pyproject.toml, such as test, server or models.
.venv/has-%: .venv/has-daing
	$(INSTALL) --editable '.[$*]'
	@touch $@
