"""The account of each symbol's life, and the questions that it answers."""
