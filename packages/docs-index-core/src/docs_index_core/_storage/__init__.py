"""The index file: its schema, and the writing and fetching of its rows."""
