.PHONY: docs

$(VENV)/docs: $(VENV)/installed
	$(call install,docs)
	touch $@

docs: setup $(VENV)/docs
	$(BIN)/python -m sphinx --quiet --fresh-env --fail-on-warning --keep-going docs build/docs
