"""All that the tools know of each scheme, a folder for each."""
