"""Plain-Python groundwork for every layer: errors, integers, randomness, files, tables."""
