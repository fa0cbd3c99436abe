"""What a builder knows about a project that its pages do not say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Hints:
    """Data that steers look-up and ranking. None of it is ever shown as documentation."""

    phrases: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Everyday phrases for a Python name or a `slug#anchor`."""
    equivalents: Sequence[Sequence[str]] = ()
    """Groups of words that count as one. All but the first of a group may be phrases, in lower case."""
    synonyms: Sequence[Sequence[str]] = ()
    """Groups of words that can stand for each other, at a discount."""
    filler_words: Sequence[str] = ()
    """Words that say nothing in a query about this project, such as its name."""
    version_mention: str = ""
    """A regular expression for the asker's own version, which says nothing: "in Python 3.9"."""
    version_words: Sequence[str] = ()
    """Words that make a query one about versions, in which such a mention counts."""
    page_priors: Mapping[str, float] = field(default_factory=dict)
    """From -1 to 1, how much to favour the pages that match a glob. The first match counts."""
    priors: Mapping[str, float] = field(default_factory=dict)
    """How well known a Python name or a `slug#anchor` is: from about -4, if internal, to 3, if famous.
    It takes the place of what the number of its phrases or links would tell."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """Weights of the ranker's signals, by name, in place of the usual ones."""
    requested_pages: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Pages that are searched only for a query that holds one of the given words."""
    moved_pages: Mapping[str, str] = field(default_factory=dict)
    """Each old slug with its new one."""
    name_prefixes: Mapping[str, str] = field(default_factory=dict)
    """Customary abbreviations for the start of a name, such as `ET` for `xml.etree.ElementTree`."""
    other_projects: Sequence[str] = ()
    """Well-known projects that these docs do not cover. A query that starts with one is told so."""
    error_patterns: Mapping[str, str] = field(default_factory=dict)
    """Regular expressions for error messages, each with a template for the name that it says is missing."""
    error_line: str = ""
    """A regular expression for a line that reports an error. Its one group is the error and its message."""
    traceback_frame: str = ""
    """A regular expression for the parts of a traceback that say where an error happened."""
    subject: str = "these docs"
    """Completes "X is not in …" for a name that the project does not have."""
    top_level_module: str = ""
    """The module whose members are named without it."""
    name_synonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For a word in a wrong name, the words that the project's names have in its place."""
    syntax_headings: str = ""
    """A regular expression for the What's New headings that name a construct of the language."""
    is_prose: bool = False
    """Whether the docs are guides, in which a question is best answered by excerpts of long sections."""
    changes: Mapping[str, str] = field(default_factory=dict)
    """Each `slug#anchor` of prose that tells what changed, with its release; empty in a guide to upgrading.
    Search favours them for a question about a change, and otherwise keeps them back."""
