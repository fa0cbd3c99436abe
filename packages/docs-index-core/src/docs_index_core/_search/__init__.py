"""Search. `indexer` and `labels` write the tables, and `searcher` leads a query through the stages:

- reading it: `translation`, `query`, `phrasing`, `direction`
- looking it up: `naming`, `titles`, `lexicon`, `candidates`, `requested`
- judging: `ranking`, `questions`, `confidence`, `selection`
- showing: `hits`, `passages`, `blocks`, `snippets`

Their weights and thresholds are in `tuning`.
"""
