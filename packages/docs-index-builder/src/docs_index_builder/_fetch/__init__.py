"""Get files onto disk: downloads, archives and other programs."""
