# Leaks planted in highctidh, from its package; see docs/leaks.md. It takes some minutes.
.PHONY: planted-leaks

planted-leaks: $(HIGHCTIDH_SOURCE)/csidh.c setup
	$(BIN)/python scripts/planted_leaks.py $(HIGHCTIDH_SOURCE) $(PLANTED)
