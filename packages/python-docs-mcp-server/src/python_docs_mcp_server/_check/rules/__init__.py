"""Changes of behaviour that no table of names shows, as rows of data in `rows/`.

`matching` tests code against the rows through their `conditions`, which are made of `matchers`; `wording`
makes the findings.
scripts/rules runs the rows' examples, and packs the rows for `rule` to load.
"""

from .matching import Match, Rules
from .rule import WILDCARD, Rule, load_rules

__all__ = ["WILDCARD", "Match", "Rule", "Rules", "load_rules"]
