"""Builds the index when a server finds none: `watcher` runs in the server, `__main__` in the build's process."""
