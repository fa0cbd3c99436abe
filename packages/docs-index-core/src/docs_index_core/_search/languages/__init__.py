"""A glossary for each language but English, in a file named for it. They are model-written.

A line is a term, a tab and its English words: none for a term that says nothing, such as a particle. `{}`
among them stands for the words just before the term, and words in single quotes count for less.
"""

from pathlib import Path

_FOLDER = Path(__file__).parent


def query_languages() -> tuple[str, ...]:
    """The languages in which a query may be written."""
    return ("English", *(file.stem.title() for file in sorted(_FOLDER.glob("*.tsv"))))


def glossary_lines(language: str) -> list[str]:
    return (_FOLDER / f"{language.lower()}.tsv").read_text("utf-8").splitlines()
