"""Argument parsing and printing: one module a subcommand, named after it.

Each has `add_arguments(parser)` and `run(arguments)`, which returns the exit status. Its docstring
is its help. All are imported at each start, so they leave slow imports to `run`.
"""
