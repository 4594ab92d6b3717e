PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: demo test lint wheel install browser bench

demo: $(INSTALLED)
	$(BIN)/explicans explain -i examples/pairs.csv
	$(BIN)/explicans check examples/ferry.md examples/summary.txt

test: $(INSTALLED) browser
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: $(INSTALLED)
	$(BIN)/pytest -q -m wheel tests/wheel

install: $(INSTALLED)

# For example: make bench BENCH="explain tag --data corpora"
bench: $(INSTALLED) build/langvae/.installed build/ctranslate2/.installed
	@$(BIN)/python benchmarks/bench.py $(BENCH)

# LangVAE pins an old transformers. CTranslate2 needs ours, to convert the generator.
build/langvae/.installed: benchmarks/jobs/langvae.txt | $(INSTALLED)
	$(PYTHON) -m venv --without-pip $(@D)
	$(BIN)/pip --python $(@D)/bin/python install --quiet -c constraints.txt -r $<
	touch $@

build/ctranslate2/.installed: benchmarks/jobs/ctranslate2.txt | $(INSTALLED)
	$(BIN)/pip install --quiet --disable-pip-version-check --no-deps --upgrade --target $(@D) -r $<
	touch $@

# For the explorer's tests: Debian's Chromium where we are root, as in CI, and else Playwright's own.
browser: $(INSTALLED)
	@if command -v chromium >/dev/null; then :; \
	elif [ -f /etc/debian_version ] && [ "$$(id -u)" = 0 ]; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq chromium >/dev/null; \
	else $(BIN)/playwright install --only-shell chromium; fi

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
