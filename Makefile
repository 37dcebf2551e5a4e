PYTHON ?= python3
BIN := .venv/bin
WEKALIKE := $(BIN)/wekalike
PEERS ?= .venv/peers/bin/python
# The compat mode only puts this folder on Python's path. The default's import hook adds 10 ms to every run.
EDITABLE := LOOPS=core/ $(BIN)/pip install --quiet --no-build-isolation --config-settings editable_mode=compat --editable

.PHONY: build demo test test-checked fuzz lint docs record bench clean

# Compiles the loops that changed. `make build LOOPS=trees` looks only at paths that hold "trees".
build: .venv/installed
	@LOOPS='$(LOOPS)' $(BIN)/python setup.py --quiet build_ext --inplace

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade "setuptools>=77" "Cython>=3.1"
	$(EDITABLE) .
	touch $@

.venv/installed-dev: .venv/installed
	$(EDITABLE) ".[dev]"
	touch $@

demo: build
	$(WEKALIKE) convert datasets/vehicles.csv --output build/vehicles.arff
	$(WEKALIKE) classify build/vehicles.arff -K 0 -split-percentage 10
	$(WEKALIKE) cluster datasets/iris.arff -N 3 -c class
	$(WEKALIKE) associate datasets/weather.nominal.arff

test: .venv/installed-dev build
	$(BIN)/pytest --numprocesses auto --dist loadgroup

# $(call checked_copy,FOLDER,CFLAGS) builds a copy of the project in which the loops check every index.
define checked_copy
	mkdir -p $(1)
	tar -cf - --exclude '*.so' --exclude __pycache__ wekalike tests datasets docs setup.py pyproject.toml README.md \
		| tar -xf - -C $(1)
	cd $(1) && BOUNDS_CHECKS=1 CFLAGS=$(2) $(CURDIR)/$(BIN)/python setup.py --quiet build_ext --inplace
endef

# The tests of the loops, with bounds checks.
test-checked: .venv/installed-dev
	$(call checked_copy,build/bounds,)
	cd build/bounds && $(CURDIR)/$(BIN)/python -m pytest --numprocesses auto --dist loadgroup \
		$(addprefix --ignore tests/,cli experiments pictures fuzz test_docs.py test_limits.py)

# Fuzzes a copy built with bounds checks and gcc's AddressSanitizer. make fuzz [FUZZ="csv models --seconds 600"]
fuzz: .venv/installed-dev
	$(call checked_copy,build/fuzz,-fsanitize=address)
	LD_PRELOAD="$$(gcc -print-file-name=libasan.so) $$(gcc -print-file-name=libstdc++.so)" PYTHONMALLOC=malloc \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:max_allocation_size_mb=2048:malloc_context_size=0 \
		$(BIN)/python build/fuzz/tests/fuzz/fuzz.py $(FUZZ)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# make record WEKA="java -cp weka.jar" [CASES=trees]
record: .venv/installed-dev
	$(BIN)/python tests/weka_corpus.py "$(WEKA)" $(CASES)

docs: build
	$(BIN)/python docs/write_reference.py

# make bench [WEKA="java -cp weka.jar"] [JOBS=J48]
bench: .venv/installed-dev build $(if $(filter .venv/%,$(PEERS)),.venv/peers/installed)
	$(BIN)/python benchmarks/run.py --weka "$(WEKA)" --peers "$(PEERS)" $(JOBS)

.venv/peers/installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv/peers
	.venv/peers/bin/pip install --quiet --requirement $<
	touch $@

clean:
	rm -rf build dist
	find wekalike -name '*.so' -delete
