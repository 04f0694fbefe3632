"""One module a family, named after it. Each has `contests()`, which returns its `Contest`s."""
