"""Packages' docs. This is imported late: a look-up in Python's docs should not pay for it."""
