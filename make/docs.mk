.PHONY: docs surface

$(VENV)/docs: $(VENV)/installed
	$(call install,docs)
	touch $@

docs: setup $(VENV)/docs
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning --keep-going docs build/docs

# Pins what is new, and drops a line only if the changelog names what went.
surface: setup
	$(BIN)/python scripts/surface.py
