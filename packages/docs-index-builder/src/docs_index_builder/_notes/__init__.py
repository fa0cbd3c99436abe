"""Makes the account of each symbol's life from the docs' notes and, where there is one, a second witness."""

from docs_index_builder._notes.account import account
from docs_index_builder._notes.news import news_items
from docs_index_builder._notes.witness import Witness

__all__ = ["Witness", "account", "news_items"]
