.PHONY: docs surface

$(VENV)/docs: $(VENV)/installed
	$(call install,docs)
	touch $@

docs: setup $(VENV)/docs
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning --keep-going docs build/docs

# Adds what is new to the pinned public surface, and never takes a line away.
surface: setup
	$(BIN)/python scripts/surface.py >build/surface.txt
	LC_ALL=C sort -u -o tests/surface/surface.txt tests/surface/surface.txt build/surface.txt
