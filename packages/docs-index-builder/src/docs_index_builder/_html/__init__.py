"""Sphinx HTML to entries: `page` parses, `split` cuts, `blocks` and `inline` write the Markdown."""
