"""Reads a distribution's API from its source. It writes nothing, and none of that code ever runs."""
