PYTHON ?= python3
BIN := .venv/bin
# uv finds or downloads the Python of .python-version. Without a uv on PATH, one is installed in .uv.
UV := $(or $(shell command -v uv),.uv/bin/uv)
export UV_SYSTEM_CERTS ?= true

.PHONY: demo install test lint diagram studio

demo: install
	$(BIN)/ntscot run examples/ostrel-bridge.jsonl --topic "Ostrel Bridge" --dates 8

install: .venv/installed

.uv/bin/uv:
	@# Outside the clone, so that pyenv does not ask for a version that is not installed yet.
	cd / && $(PYTHON) -m venv "$(CURDIR)/.uv"
	.uv/bin/pip install --quiet uv

.venv/installed: pyproject.toml .python-version | $(UV)
	$(BIN)/python -c 'import sys; sys.exit(not sys.version.startswith("$(shell cat .python-version)."))' 2>/dev/null \
		|| $(UV) venv --clear --seed .venv
	$(UV) pip install --python .venv --editable '.[dev]'
	@touch $@

test: install
	$(BIN)/pytest --numprocesses 3 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

diagram: install
	$(BIN)/python docs/draw_graph.py

studio: install
	LANGGRAPH_CLI_NO_ANALYTICS=1 LANGGRAPH_NO_VERSION_CHECK=true $(BIN)/langgraph dev --no-browser
