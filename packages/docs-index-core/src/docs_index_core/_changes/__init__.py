"""What changed between releases, with the words of their docs."""
