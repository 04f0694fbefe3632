"""One module or package a family, named after it, with its rows of the table as `FAMILY`."""
