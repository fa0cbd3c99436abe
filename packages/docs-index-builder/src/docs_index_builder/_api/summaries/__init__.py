"""Reduces one source file to the names that it binds. Expressions stay text until someone needs them."""
