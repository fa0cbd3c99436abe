"""Releases that need not be installed: their wheels, laid over a project's environment."""
