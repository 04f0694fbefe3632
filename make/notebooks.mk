# The notebooks and the manual's pictures; see docs/notebooks.md and docs/pictures.md.
NOTEBOOKS ?= $(sort $(wildcard notebooks/*.ipynb))

.PHONY: notebook notebooks notebook-outputs pictures

$(VENV)/jupyter-installed: $(VENV)/installed | setup
	$(call install,notebook)
	if grep -qx passagemath $(VENV)/route; then $(call install,passagemath-notebook); fi
	touch $@

notebook: $(VENV)/jupyter-installed
	$(BIN)/python scripts/notebooks.py open $(JUPYTER_OPTIONS)

notebooks: $(VENV)/jupyter-installed
	$(BIN)/python scripts/notebooks.py run $(NOTEBOOKS)

notebook-outputs: $(VENV)/jupyter-installed
	$(BIN)/python scripts/notebooks.py save $(NOTEBOOKS)

pictures: setup
	$(BIN)/python scripts/draw_pictures.py docs/pictures
