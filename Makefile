# Each target first sets up .venv. Unless PYTHON names another, uv finds or fetches the Python of
# .python-version.
CORES ?= all
BIN := .venv/bin
READY := .venv/.ready
UV := .tools/bin/uv

# pyncbitk's one wheel needs glibc 2.34. Without it, the workflow uses BLAST+ from PATH.
OLD_LIBC = $(shell getconf GNU_LIBC_VERSION 2>/dev/null | grep -qE ' 2\.(3[4-9]|[4-9][0-9])' || echo yes)
SKIP = $(if $(OLD_LIBC),--no-install-package pyncbitk --no-install-package pyncbitk-runtime)

SYNC = UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --frozen --inexact $(PYTHON:%=--python %) $(SKIP)

.PHONY: demo run choose test tutorial smoke lint benchmark setup esm test-esm package slurm

demo: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules --configfile config/demo.yaml

run: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules

choose: esm
	$(BIN)/snakemake choose --cores $(CORES) --quiet rules --configfile config/choose.yaml

# The tests of the optional extra are left to test-esm.
test: $(READY)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile -m 'not esm'

tutorial: $(READY)
	$(BIN)/pytest tests/tutorial.py

smoke: $(READY)
	$(BIN)/snakemake --cores $(CORES) --quiet rules --configfile config/smoke.yaml
	$(BIN)/pytest tests/smoke.py

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmark: $(READY)
	$(BIN)/python benchmarks/speed.py

setup: $(READY)

# The optional extra: torch and transformers, which take several GB.
esm: $(READY)
	$(SYNC) --extra esm

test-esm: esm
	$(BIN)/pytest -m esm

package: $(READY)
	$(BIN)/pytest tests/package.py

# As root, with slurm-wlm and munge. Without a second address, Slurm resolves not even 127.0.0.1.
slurm: $(READY)
	$(SYNC) --extra slurm
	unshare --net sh -c 'ip link set lo up && ip address add 127.0.0.2/8 dev lo && $(BIN)/pytest tests/slurm.py'

# Compiling the bytecode now saves each job of the workflow from doing it.
$(READY): pyproject.toml uv.lock .python-version | $(UV)
	$(SYNC) --compile-bytecode
	touch $@

$(UV):
	$(or $(PYTHON),python3) -m venv .tools
	.tools/bin/pip install --quiet 'uv>=0.14'
