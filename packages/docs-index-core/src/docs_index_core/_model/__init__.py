"""The records that every stage exchanges, and the helpers for their text."""
