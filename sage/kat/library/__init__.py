"""Loading a user's C library and calling its functions, in a child process that may crash.

`loading.load` is the way in. It reads the files (`parts`), picks functions by their `names`, links
them (`linking`), starts a `host` for each image, and finds by `probing` how each function is
called. A family describes its functions as an `Interface`.
"""
