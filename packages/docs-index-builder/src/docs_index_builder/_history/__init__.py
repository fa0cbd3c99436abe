"""Makes the account of each symbol's life from the docs' notes and, where there is one, a second witness."""

from docs_index_builder._history.account import account
from docs_index_builder._history.news import news_items
from docs_index_builder._history.witness import Witness

__all__ = ["Witness", "account", "news_items"]
