"""The docs and the API of installed packages, read from their source. None of their code ever runs."""
