"""Words that mean the same, such as "folder" and "directory", and so are indexed and searched as one."""

import re
from collections.abc import Sequence

from docs_index_core._search.words import Stemmer


class Equivalents:
    """The first of each group stands for the others, which may have several words."""

    def __init__(self, groups: Sequence[Sequence[str]], stemmer: Stemmer) -> None:
        stems = stemmer.stems(word for group in groups for word in group if " " not in word)
        self.stems = {stems[word]: stems[group[0]] for group in groups for word in group if word in stems}
        """Each member's stem, with the one that stands for it."""
        self.spellings = {stems[group[0]]: tuple(group) for group in groups}
        self._phrases = {word: group[0] for group in groups for word in group if " " in word}
        phrases = "|".join(map(re.escape, self._phrases))
        self._phrase = re.compile(rf"\b({phrases})s?\b" if phrases else "(?!)", re.IGNORECASE | re.ASCII)

    def in_single_words(self, text: str) -> str:
        """With "regex" for "regular expression"."""
        return self._phrase.sub(lambda found: self._phrases[found[1].lower()], text)
