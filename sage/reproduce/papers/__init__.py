"""One module or package a paper. Each has `reproduce(progress)`, returning a `Reproduction`."""
