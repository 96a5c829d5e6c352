PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# A process for each core, so each keeps to one thread.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4

.PHONY: book pdf serve lab quick test lint notebooks release data bench lock

book: $(READY) ## Build _build/html from the notebooks' stored outputs
	$(BIN)/jupyter-book build . --all --warningiserror --keep-going

pdf: book ## Build the book, print it as one PDF and link that from its pages; needs Chromium
	$(BIN)/python -m web.pdf

serve: book ## Build the book and serve it at http://localhost:8000
	$(BIN)/python -m http.server 8000 --bind 127.0.0.1 --directory _build/html

lab: $(READY) ## Open the notebooks in JupyterLab
	$(BIN)/jupyter lab chapters

quick: $(READY) ## Unit tests and doctests, in under a minute
	$(PYTEST) --quiet -m "not slow" --ignore chapters --ignore tests/browser --ignore tests/drills

test: $(READY) ## All the tests: also nbval and the browser
	$(PYTEST)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: $(READY) ## Re-execute the notebooks (or ONLY=chapters/x.ipynb) and store their outputs
	$(BIN)/python -m tools.refresh $(ONLY)

release: $(READY) ## Add today's calls, flags, exercises and pages to the record of what is released
	$(BIN)/python -m tools.release

data: $(READY) ## Download the labs' data sets
	$(BIN)/markovlib data

bench: $(READY) ## Time markovlib beside its peers
	$(BIN)/pip install --quiet --editable ".[bench]"
	$(BIN)/python -m benchmarks

lock: ## Compile requirements.txt from pyproject.toml, keeping its pins unless UPGRADE=--upgrade; needs uv
	grep '==' requirements.txt > requirements.tmp
	uv pip compile pyproject.toml --extra test --universal --python-version 3.11 \
	  --no-header --no-annotate --quiet --output-file requirements.tmp $(UPGRADE)
	{ echo '# Compiled from pyproject.toml by `make lock`.'; echo '-e .'; cat requirements.tmp; } > requirements.txt
	rm requirements.tmp

$(READY): requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.txt
	touch $@
