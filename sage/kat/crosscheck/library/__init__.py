"""Checking a shared library with no adapter. It runs in a child process, which may crash."""
