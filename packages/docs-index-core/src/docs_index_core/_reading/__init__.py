"""From a page, address or name to its text."""
