"""Guesses from its words which docs a query is about, when it names no package."""

import math
import re
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from docs_index_core import Index, query_stems
from python_docs_mcp_server._docsets import DocsIndex

from .answer import Answer

_SURE_SCORE = 0.93
"""If Python's docs score this, no package is searched."""
_NAMED_MODULE_SCORE = 0.6
"""Nor if they score this for an error, or for a query that names the hit's module."""
FAIR_SCORE = 0.4
"""If they score this, no package that is still being indexed is waited for."""
_ERROR = re.compile(r"Error: ")
_MAX_SEARCHED = 3
_HOPED_SCORE, _MIN_LOG_ODDS = 0.85, -0.7
"""A package is searched only if a hit of that score would give it these odds."""
_PYTHON = re.compile(r"\bpython\d?\b", re.IGNORECASE)
"""People add this word to questions about packages too."""
_CODE_WORD = re.compile(r"(?<![\w.])[A-Za-z][A-Za-z\d]*?(?:_|[a-z][A-Z])\w{1,80}", re.ASCII)
_MAX_CODE_WORDS = 5
_WELL_KNOWN_PRIOR = 2.0
"""Lesser names, such as `file_path`, are more likely the user's own."""


class GuessSignals(NamedTuple):
    """What tells the odds that a query is about a package and not about Python."""

    affinity: float
    """How much better its words fit the package's docs than Python's."""
    hinted: float
    """Whether the package's name is among them."""
    as_a_tool: float
    """Whether that name is used as a tool's, as in `with click`."""
    score: float
    python_score: float
    constant: float


WEIGHTS = GuessSignals(affinity=0.7, hinted=3.0, as_a_tool=3.5, score=4.0, python_score=-4.0, constant=-5.0)
"""Chosen so that Python comes first: on equal scores, a package that is not named needs an affinity of 7."""


class Guess(NamedTuple):
    source: DocsIndex
    signals: GuessSignals


def owners_of_names(query: str, python: Answer, sources: Sequence[DocsIndex]) -> list[str]:
    """The packages with a well-known name that the query spells out, such as `read_csv` or `BaseModel`."""
    words = [word for word in _CODE_WORD.findall(query)[:_MAX_CODE_WORDS] if not python.has_name(word)]
    return [
        source.package
        for source in sources
        if any(prior >= _WELL_KNOWN_PRIOR for word in words for _, prior in source.index.names_ending(word))
    ]


def leaves_no_doubt(python: Answer, query: str) -> bool:
    """Whether Python's answer is so good that no package need be searched."""
    if python.score < _NAMED_MODULE_SCORE:
        return False
    # People write "dataclass" for dataclasses.
    module = python.found[0].slug.rpartition("/")[2].removesuffix("es").removesuffix("s")
    names_module = re.search(rf"\b{re.escape(module)}(?:e?s)?\b", query)
    return python.score >= _SURE_SCORE or bool(names_module or _ERROR.search(query))


def likeliest(
    query: str,
    python: Index,
    python_score: float,
    sources: Sequence[DocsIndex],
    hinted: Mapping[str, bool],
) -> list[Guess]:
    """The few packages that are worth searching."""
    stems = query_stems(_PYTHON.sub(" ", query))
    baseline = python.affinity(stems)
    guesses = [
        Guess(
            source,
            GuessSignals(
                affinity=source.index.affinity(stems) - baseline,
                hinted=source.package in hinted,
                as_a_tool=hinted.get(source.package, False),
                score=_HOPED_SCORE,
                python_score=python_score,
                constant=1.0,
            ),
        )
        for source in sources
    ]
    guesses.sort(key=lambda guess: -_log_odds(guess.signals))
    return [guess for guess in guesses[:_MAX_SEARCHED] if _log_odds(guess.signals) >= _MIN_LOG_ODDS]


def chances(guesses: Sequence[Guess], scores: Sequence[float]) -> list[float]:
    """For Python and then for each guess, the chance that the query is about it."""
    log_odds = [0.0] + [
        _log_odds(guess.signals._replace(score=score)) if score else -math.inf
        for guess, score in zip(guesses, scores, strict=True)
    ]
    odds = [math.exp(each - max(log_odds)) for each in log_odds]
    return [each / sum(odds) for each in odds]


def _log_odds(signals: GuessSignals) -> float:
    return sum(map(mul, WEIGHTS, signals))
