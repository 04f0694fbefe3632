"""One module a family, named after it. Each has

- `SETS`, its built-in parameter sets, which must be quick to make and need no Sage;
- `from_definition(definition)`, which validates a user's set and builds it.
"""
