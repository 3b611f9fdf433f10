PYTHON ?= python3
BIN := .venv/bin
SAMPLES ?= ../shared
TRACKERS ?= $(SAMPLES)/trackers
# With one thread for matrices, as the commands run.
BENCH := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks

.PHONY: demo demo-pages serve test test-full lint lock models bench bench-duplicates bench-pulls bench-docs bench-labels bench-reading bench-service

demo: .venv/installed
	@$(BIN)/python -m tests.demo

demo-pages: .venv/installed
	@$(BIN)/python -m tests.demo --pages

serve: .venv/installed
	@$(BIN)/tracetriage serve

test: .venv/installed
	$(BIN)/pytest -n auto --maxprocesses 4 -m "not slow"

# With PostgreSQL, real processes, faults and real histories.
test-full: .venv/installed
	$(BIN)/pytest -n auto --maxprocesses 4 -m "$(MARKS)"

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p .cache/typed && ln -sfn ../../bot .cache/typed/tracetriage  # the name that benchmarks import
	MYPYPATH=.cache/typed $(BIN)/mypy -p tracetriage -p benchmarks
	PYTHONPATH=.cache/typed $(BIN)/lint-imports --no-cache

# Rebuilds every shipped model from the trackers named here. Known problems come after kinds, which they use.
# With one thread, sums are added in one order, so a rebuild gives the same bytes.
trackers = $(foreach name,$(1),$(TRACKERS)/$(name).jsonl.gz)
models: export OMP_NUM_THREADS = 1
models: export OPENBLAS_NUM_THREADS = 1
models: .venv/installed
	$(BIN)/tracetriage fetch-model
	$(BIN)/tracetriage train-vocabulary \
		$(call trackers,bitcoin hadoop nlbse2024 pytorch rocm rust shellcheck tensorflow titanium uv)
	$(BIN)/tracetriage train-kinds $(call trackers,bitcoin nlbse2024 rocm rust titanium uv)
	$(BIN)/tracetriage train-problems \
		$(call trackers,bitcoin hadoop nlbse2024 pytorch rocm rust shellcheck tensorflow titanium uv)
	$(BIN)/tracetriage train $(call trackers,bitcoin hadoop nlbse2024 rocm rust shellcheck titanium uv)
	$(BIN)/tracetriage train-pulls $(call trackers,bitcoin uv)
	$(BIN)/tracetriage train-docs $(call trackers,uv)

# It takes an hour or two. TRACKERS is a folder of issue histories; $(SAMPLES)/bench has the scorers.
bench: bench-duplicates bench-pulls bench-labels bench-reading bench-service

bench-duplicates: .venv/installed
	$(BENCH).duplicates --leave-out $(foreach name,uv bitcoin rust shellcheck hadoop titanium,$(TRACKERS)/$(name).jsonl.gz)
	$(BENCH).scale $(TRACKERS)
	$(BENCH).upstream $(TRACKERS)
	$(BENCH).search $(TRACKERS)/uv.jsonl.gz $(TRACKERS)/bitcoin.jsonl.gz
	$(BENCH).siblings deal $(TRACKERS)/bitcoin.jsonl.gz --repository bitcoin/bitcoin
	$(BENCH).siblings_scale $(TRACKERS)
	$(BENCH).discussions $(TRACKERS)/uv.jsonl.gz

bench-pulls: .venv/installed
	$(BENCH).pulls $(TRACKERS) $(SAMPLES)/bench --leave-out --keep .cache/pulls
	$(BENCH).pulls_scale $(TRACKERS)

bench-docs: .venv/installed
	mkdir -p .cache
	$(BIN)/tracetriage replay $(TRACKERS)/uv.jsonl.gz --docs $(TRACKERS)/uv.docs.jsonl.gz --out .cache/docs.jsonl
	$(BIN)/python $(SAMPLES)/bench/score_sources.py $(TRACKERS)/uv.jsonl.gz .cache/docs.jsonl --docs $(TRACKERS)/uv.docs.jsonl.gz
	$(BENCH).docs_scale $(TRACKERS)/uv.jsonl.gz $(TRACKERS)/uv.docs.jsonl.gz

bench-labels: .venv/installed
	$(BENCH).labels replay $(TRACKERS) $(SAMPLES)/bench
	$(BENCH).labels split $(TRACKERS)
	$(BENCH).learning $(TRACKERS)

bench-reading: .venv/installed
	$(BENCH).reading $(TRACKERS)
	$(BENCH).reading_cases
	$(BENCH).reading_fuzz 15000 1
	$(BENCH).problems
	$(BENCH).replies $(addprefix $(TRACKERS)/,uv.jsonl.gz bitcoin.jsonl.gz rocm.jsonl.gz)
	$(BENCH).versions $(TRACKERS)
	$(BENCH).fixes $(TRACKERS)

bench-service: .venv/installed
	$(BENCH).faults sqlite
	$(BENCH).faults postgresql
	$(BENCH).load $(TRACKERS)
	$(BENCH).load $(TRACKERS) --database postgresql
	$(BENCH).service latency $(TRACKERS)
	$(BENCH).service memory $(TRACKERS)
	$(BENCH).service restart $(TRACKERS)
	$(BENCH).organisation memory $(TRACKERS)
	$(BENCH).organisation polling
	$(BENCH).limits
	$(BENCH).large $(TRACKERS) --store .cache/large
	$(BENCH).commands --history $(TRACKERS)/uv.jsonl.gz --replay $(TRACKERS)/shellcheck.jsonl.gz
	$(BENCH).pages $(TRACKERS)/uv.jsonl.gz --store .cache/pages

# Needs uv, on any system but Alpine. Pins are by version alone.
lock:
	uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -o requirements.txt \
		--extra mcp
	uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-header --no-annotate -o requirements-dev.txt \
		--extra dev -c requirements.txt

.venv/installed: pyproject.toml setup.py requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: try make PYTHON=python3.12")'
	@echo "Creating .venv, which takes a minute or two the first time"
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install -q --disable-pip-version-check -r requirements-dev.txt
	@$(BIN)/pip install -q --disable-pip-version-check --no-deps --no-build-isolation -e .
	@$(BIN)/python -m compileall -q bot  # as pip does for a wheel, so that commands start quickly
	@touch $@
