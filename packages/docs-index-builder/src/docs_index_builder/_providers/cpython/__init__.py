"""What is known about CPython beyond the pages of its docs."""
