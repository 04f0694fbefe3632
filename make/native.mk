# Benchmarks against the peers, and instrumented builds of the extension; see docs/performance.md.
.PHONY: bench test-sanitized

# $(call variant,NAME,FLAGS) builds the whole package into build/NAME/lib.
variant = CFLAGS="$(2)" LDFLAGS="$(2)" $(BIN)/python setup.py --quiet build --force \
  --build-base build/$(1) --build-lib build/$(1)/lib

build/peers/circl/timer: $(wildcard adapters/circl/timer/* adapters/circl/go.*)
	go build -C adapters/circl -o $(abspath $@) ./timer

build/counting/built: $(NATIVE) $(shell find sage -name '*.py') | setup
	$(call variant,counting,-DISOKAT_COUNT_PRODUCTS)
	touch $@

bench: setup peer-highctidh build/peers/circl/timer build/counting/built \
  build/peers/sqisign/release/isokat-sqisign-adapter
	$(BIN)/python bench/peers.py
	$(BIN)/python bench/large_degrees.py

# Needs GCC. Python itself is not instrumented, so leaks are ignored, and the sanitizer's runtime is
# preloaded with a C++ library: Sage's own, where Sage brings one. Sage's import fails if the
# sanitizer already handles its signals.
ASAN_SETTINGS := detect_leaks=0:handle_sigfpe=0:handle_segv=0:handle_sigbus=0
SAGE_LIBSTDCXX = $(wildcard $(shell $(BIN)/python -c 'import sys; print(sys.base_prefix)')/lib/libstdc++.so.6)
LIBSTDCXX = $(or $(SAGE_LIBSTDCXX),$(shell $(CC) -print-file-name=libstdc++.so))
SANITIZED_TESTS ?= tests/native tests/protocols tests/curves tests/families
test-sanitized: setup
	$(call variant,sanitized,-fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
	LD_PRELOAD="$$($(CC) -print-file-name=libasan.so) $(LIBSTDCXX)" \
	  ASAN_OPTIONS=$(ASAN_SETTINGS) PYTHONMALLOC=malloc PYTHONPATH=$(abspath build/sanitized/lib) \
	  $(BIN)/python -m pytest --capture=sys $(SANITIZED_TESTS)
