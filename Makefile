# `make setup ROUTE=system|conda|passagemath` picks where Sage comes from; see docs/install.md.
VENV ?= .venv
BIN := $(abspath $(VENV))/bin
NATIVE := $(shell find cython -type f ! -name '*.so' ! -name '*.pyi' ! -name '*.pyc')
export PATH := $(BIN):$(PATH)

# Asking for another route than the installed one makes the environment again.
ifneq ($(filter-out $(shell cat $(VENV)/route 2>/dev/null),$(ROUTE)),)
.PHONY: $(VENV)/route
endif

# $(call install,EXTRA) adds the packages of an extra, without building isokat again.
install = $(BIN)/python -c 'import tomllib; project = tomllib.load(open("pyproject.toml", "rb")); \
  print(*project["project"]["optional-dependencies"]["$(1)"], sep="\n")' | \
  $(BIN)/python -m pip install --quiet --requirement /dev/stdin

.PHONY: setup vectors test test-full test-share test-sage lint clean

setup: $(VENV)/built $(VENV)/bin/sage

$(VENV)/bin/sage: $(VENV)/installed
	rm -f $@
	printf '#!/bin/sh\nexec "%s" -P "%s" "$$@"\n' "$(BIN)/python" "$(CURDIR)/scripts/sage_launcher.py" >$@
	chmod +x $@

$(VENV)/route:
	scripts/setup.sh $(VENV)

$(VENV)/installed: $(VENV)/route pyproject.toml
	$(BIN)/python -m pip install --quiet --editable \
	  ".[dev,dask,leaks,pictures$$(grep -qx passagemath $(VENV)/route && echo ,passagemath)]"
	touch $@ $(VENV)/built

$(VENV)/built: setup.py $(NATIVE) | $(VENV)/installed
	@test -e $@ -a -z "$$(find $^ -newer $@ 2>&1)" || $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

# A whole set on each core, since one set's longest group would leave the others idle.
vectors: setup
	sets=$$($(BIN)/python -c 'import isokat.parameters as p; print(*(s.name for s in p.built_in_sets()))') && \
	  echo $$sets | xargs -n 1 -P $$(getconf _NPROCESSORS_ONLN) $(BIN)/isokat generate --jobs 1 --out vectors --force

PYTEST := $(BIN)/python -m pytest --numprocesses auto --dist worksteal

test: setup
	$(PYTEST)

test-full: setup
	$(PYTEST) -m ""

test-share: setup
	$(PYTEST) -m slow -rfE --share $$(git rev-parse HEAD)

test-sage: setup
	$(PYTEST) -m "sage and not slow"

# mypy cannot follow the renamed folders, so it reads a copy under the installed names.
lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/cython-lint $(filter %.pyx %.pxi,$(NATIVE))
	rm -rf build/typing/isokat && mkdir -p build/typing
	cp -R sage build/typing/isokat
	cp -R cython build/typing/isokat/native
	cp -R vectors build/typing/isokat/vectors
	touch build/typing/isokat/__init__.py
	cd build/typing && $(BIN)/mypy --config-file ../../pyproject.toml -p isokat

clean:
	rm -rf build dist *.egg-info cython/*.so $(VENV)/installed $(VENV)/built

include $(wildcard make/*.mk)
