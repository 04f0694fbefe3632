"""Other projects' byte formats for keys, a module for each family."""
