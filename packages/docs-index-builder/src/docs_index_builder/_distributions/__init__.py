"""Finds an environment's distributions and their files, from metadata alone."""
