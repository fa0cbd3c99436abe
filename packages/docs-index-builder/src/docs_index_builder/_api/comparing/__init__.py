"""Compares the APIs of two environments: what an upgrade removes and changes, and what to write then."""
