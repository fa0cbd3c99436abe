"""Reads a whole distribution, and hands it to the writer."""
