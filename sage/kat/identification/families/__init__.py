"""One module a family, named after it, with `search(scheme, secret, public) -> Findings`."""
