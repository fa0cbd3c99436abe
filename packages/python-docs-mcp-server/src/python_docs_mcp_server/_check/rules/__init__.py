"""Changes of behaviour that no table of names shows, as rows of data in `rows/`.

`matching` tests code against the rows through their `conditions`, which are made of `matchers`; `places` and
`wording` make the findings. `errors` finds the row behind a pasted error.
scripts/rules runs the rows' examples, and packs the rows for `rule` to load.
"""

from .errors import rules_for_error
from .matching import Match, Rules
from .rule import Rule

__all__ = ["Match", "Rule", "Rules", "rules_for_error"]
