"""What the analysis knows and reports. Nothing here walks a tree."""
