"""Any project's guides and release notes, from their source or from Sphinx's HTML."""
