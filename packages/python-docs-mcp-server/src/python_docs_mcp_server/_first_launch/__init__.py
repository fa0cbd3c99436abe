"""Builds the index when a server finds none: `watcher` runs in the server, and `__main__` apart."""
