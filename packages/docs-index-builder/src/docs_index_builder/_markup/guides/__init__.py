"""Reads guides in reST, MyST and MkDocs' Markdown as they are published, without Sphinx or MkDocs."""
