# Other people's implementations, each in its own environment; see docs/peers.md.
PEERS := build/peers
HIGHCTIDH_VERSION := 1.0.2026101300
HIGHCTIDH_SOURCE := $(PEERS)/highctidh-source
SIBC_VERSION := 1.0.4
# highctidh builds its assembly only when asked. It needs MULX and ADX; 1 gives portable C.
HIGHCTIDH_PORTABLE ?= $(shell grep -qsw adx /proc/cpuinfo && echo 0 || echo 1)

.PHONY: peer-circl peer-highctidh peer-sibc

peer-circl: $(PEERS)/circl/adapter
peer-highctidh: $(PEERS)/highctidh/installed
peer-sibc: $(PEERS)/sibc/installed

$(PEERS)/circl/adapter: $(wildcard adapters/circl/*)
	go build -C adapters/circl -o $(abspath $@) .

$(PEERS)/highctidh/installed: | $(VENV)/route
	$(BIN)/python -m venv --clear $(@D)
	HIGHCTIDH_PORTABLE=$(HIGHCTIDH_PORTABLE) $(@D)/bin/python -m pip install --quiet \
	  --no-cache-dir --no-binary highctidh highctidh==$(HIGHCTIDH_VERSION)
	touch $@

$(HIGHCTIDH_SOURCE)/csidh.c: | $(VENV)/installed
	$(BIN)/python -m pip download --quiet --no-deps --no-binary highctidh --dest $(@D) \
	  highctidh==$(HIGHCTIDH_VERSION)
	tar -xzmf $(@D)/highctidh-$(HIGHCTIDH_VERSION).tar.gz -C $(@D) --strip-components=1

$(PEERS)/sibc/installed: | $(VENV)/route
	$(BIN)/python -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet sibc==$(SIBC_VERSION) "setuptools<80"
	touch $@

$(PEERS)/c/adapter: adapters/c/adapter.c
	mkdir -p $(@D)
	$(CC) -std=c99 -O2 -Wall -Wextra -o $@ $<

$(PEERS)/rust/release/isokat-adapter: adapters/rust/Cargo.toml adapters/rust/src/main.rs
	cargo build --quiet --release --manifest-path $< --target-dir $(PEERS)/rust

CROSSCHECK := $(BIN)/isokat crosscheck
.PHONY: crosscheck crosscheck-circl crosscheck-highctidh crosscheck-sibc crosscheck-skeletons

crosscheck: crosscheck-circl crosscheck-highctidh crosscheck-sibc

crosscheck-circl: $(PEERS)/circl/adapter setup
	$(CROSSCHECK) csidh-512 -- $< csidh
	for set in sidh-p434 sidh-p503 sidh-p751 sike-p434 sike-p503 sike-p751; do \
	  $(CROSSCHECK) $$set -- $< $${set%-*} || exit; done

crosscheck-highctidh: peer-highctidh setup
	for pair in ctidh-511:511 ctidh-512:512 ctidh-1024:1024 csidh-512:512; do \
	  $(CROSSCHECK) $${pair%:*} -- \
	    $(PEERS)/highctidh/bin/python adapters/highctidh_adapter.py $${pair#*:} || exit; done

# sibc accepts some invalid keys, so the expected status is 1.
crosscheck-sibc: peer-sibc setup
	$(CROSSCHECK) csidh-512 -- $(PEERS)/sibc/bin/python adapters/sibc_adapter.py; test $$? = 1

crosscheck-skeletons: $(PEERS)/c/adapter $(PEERS)/rust/release/isokat-adapter setup
	$(CROSSCHECK) csidh-toy -- $(word 1,$^)
	$(CROSSCHECK) csidh-toy -- $(word 2,$^)

$(PEERS)/sqisign/release/isokat-sqisign-adapter: $(wildcard adapters/sqisign/Cargo.toml adapters/sqisign/src/*)
	cargo build --quiet --release --manifest-path adapters/sqisign/Cargo.toml --target-dir $(PEERS)/sqisign

.PHONY: crosscheck-sqisign
crosscheck: crosscheck-sqisign
crosscheck-sqisign: $(PEERS)/sqisign/release/isokat-sqisign-adapter setup
	for level in 1 3 5; do $(CROSSCHECK) sqisign-$$level -- $< || exit; done

$(PEERS)/circl/library.so: adapters/circl/library/main.go adapters/circl/go.mod
	go build -C adapters/circl -buildmode=c-shared -o $(abspath $@) ./library

HIGHCTIDH_LIBRARY = $$(find $(abspath $(PEERS))/highctidh -name 'highctidh_512.*.so' | head -n 1)

$(PEERS)/highctidh/wrapper.so: adapters/c/highctidh_wrapper.c $(PEERS)/highctidh/installed
	$(CC) -std=c99 -O2 -Wall -Wextra -shared -fPIC -o $@ $< $(HIGHCTIDH_LIBRARY)

# Each library must pass, and fail with each fault that its wrapper plants.
check_library = $(CROSSCHECK) $(1) && for fault in $(2); do \
  FAULT=$$fault $(CROSSCHECK) $(1); test $$? = 1 || exit; done

.PHONY: crosscheck-libraries
crosscheck: crosscheck-libraries
crosscheck-libraries: $(PEERS)/circl/library.so $(PEERS)/highctidh/wrapper.so \
    $(PEERS)/sqisign/release/isokat-sqisign-adapter setup
	$(call check_library,sike-p434 --library $<,overrun rejection)
	$(call check_library,csidh-512 --library $<,validation)
	$(CROSSCHECK) csidh-512 --library $(HIGHCTIDH_LIBRARY)
	$(call check_library,csidh-512 --library $(word 2,$^),sign)
	$(call check_library,sqisign-1 --library $(PEERS)/sqisign/release/libsqisign_nist.so,hint message seed commitment)
