"""The places that have the docs of CPython: python.org, this machine, apt, and its source."""
