"""Search. `indexer` writes the tables, and `searcher` leads a query through the other modules."""
