"""One module or package a family, named after it, with its subclass of `Rules` as `RULES`."""
