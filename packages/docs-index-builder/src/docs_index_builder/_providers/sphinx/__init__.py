"""Any project whose docs Sphinx builds."""
