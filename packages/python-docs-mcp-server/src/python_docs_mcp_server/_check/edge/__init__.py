"""Where the checker meets files and projects. Unlike the checker, it may use the rest of the server."""
