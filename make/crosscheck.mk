# Other people's implementations, each in its own environment; see docs/peers.md.
PEERS := build/peers
HIGHCTIDH_VERSION := 1.0.2026101300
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

$(PEERS)/sibc/installed: | $(VENV)/route
	$(BIN)/python -m venv --clear $(@D)
	$(@D)/bin/python -m pip install --quiet sibc==$(SIBC_VERSION) "setuptools<80"
	touch $@
