# Leaks planted in highctidh, from its package; see docs/leaks.md. It takes some minutes.
HIGHCTIDH_SOURCE := $(PEERS)/highctidh-source

.PHONY: planted-leaks

$(HIGHCTIDH_SOURCE)/csidh.c: | setup
	$(BIN)/python -m pip download --quiet --no-deps --no-binary highctidh --dest $(@D) \
	  highctidh==$(HIGHCTIDH_VERSION)
	tar -xmf $(@D)/highctidh-$(HIGHCTIDH_VERSION).tar.gz -C $(@D) --strip-components 1

planted-leaks: $(HIGHCTIDH_SOURCE)/csidh.c setup
	$(BIN)/python scripts/planted_leaks.py $(HIGHCTIDH_SOURCE) $(PLANTED)
