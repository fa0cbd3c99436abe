"""Search: `indexer` writes the tables; `query` reads the user's text, `ranking` scores, `searcher` answers."""
