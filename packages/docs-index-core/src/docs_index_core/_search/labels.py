"""Works out, at build time, how strongly each word of a topic's labels points to it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from docs_index_core._model.docs import Entry, Page
from docs_index_core._search.direction import sides
from docs_index_core._search.equivalents import Equivalents
from docs_index_core._search.tables import MAX_PHRASES, MAX_SCORE, ending_key, pack
from docs_index_core._search.words import LITERAL_MARK, STOP_WORDS, Stemmer, literals, words


class Field(NamedTuple):
    weight: float
    usual_length: float
    length_power: float = 1


NAME = Field(2.0, 3)
OWNER = Field(2.0, 2)
TITLE = Field(2.0, 3)
SUMMARY = Field(0.8, 9)
SIGNATURE = Field(0.3, 6)
KEYWORDS = Field(1.5, 10)
"""Parameters of several words, such as `exist_ok`, each as one."""
SURROUNDINGS = Field(1.0, 7)
"""The titles of the page and of the parent entry; for a page, its slug."""
INDEX_TERMS = Field(0.7, 8)
ITEMS = Field(0.8, 100)
"""The code that starts a table row or a list item, such as a format code or an option's value."""
PHRASES = Field(0.85, 20, length_power=0.5)
"""A famous entry has many, and that must not make each of them worthless."""

_SATURATION = 1.2
_KEYWORD = re.compile(r"\b[a-z]+(?:_[a-z]+)+(?==)")
_ITEM = re.compile(r"^ *(?:\||-) ((?:`[^`\n]{1,40}`(?:,? (?:or )?)?){1,12})", re.MULTILINE)


class _Labels(NamedTuple):
    topic: int
    fields: list[tuple[Field, list[str]]]
    phrases: list[list[str]]
    sides: list[tuple[str, str]]


def item_labels(text: str) -> str:
    return " ".join(_ITEM.findall(text)) if "- `" in text or "| `" in text else ""


class LabelIndex:
    """Gathers topics' labels, and turns them into the rows of `terms`, `postings` and `words`."""

    def __init__(self, filler_words: Sequence[str], equivalents: Equivalents) -> None:
        self._equivalents = equivalents
        self._ignored = STOP_WORDS.union(filler_words)
        self._pending: list[_Labels] = []
        self._stems: dict[str, str] = {}
        self._topics: dict[str, list[int]] = defaultdict(list)
        self._scores: dict[str, bytearray] = defaultdict(bytearray)
        self._phrases: dict[str, list[int]] = defaultdict(list)
        self._phrase_stems: list[list[set[str]]] = []
        self._page_words: dict[str, list[str]] = {}
        # Names, summaries and phrases repeat a great deal. Nothing changes the lists that these give.
        self._split = cache(words)
        self._words = cache(lambda text: words(equivalents.in_single_words(text)))
        self.word_uses: Counter[str] = Counter()

    def add(self, topic: int, name: str, entry: Entry, page: Page, phrases: Sequence[str]) -> None:
        """Topics must come in the order of their ids."""
        owner, _, member = name.rpartition(".")
        is_titled = not name or entry.kind == "section"
        # Stop words stay where they may be the subject: "The with statement".
        title = self._words(entry.title) + literals(entry.title) if is_titled else []
        summary, *sentences = map(self._words, [entry.summary, *phrases])
        phrase_words = [
            self._content(each) + literals(phrase) for each, phrase in zip(sentences, phrases, strict=True)
        ]
        # A name may tell its direction too: int.from_bytes.
        sentences += [summary, title or words(f"{owner.rpartition('.')[2]} {member}")]
        parent = page.entries[entry.parent].title if entry.parent else ""
        terms, items = " ; ".join(entry.index_terms), item_labels(entry.text)
        signatures = " ".join(entry.signatures)
        surroundings = self._title_words(page.entries[0].title) + self._title_words(parent)
        fields = [
            (NAME, [*self._split(member), *literals(member), ending_key(member).strip("_")] if name else []),
            (OWNER, self._split(owner)),
            (TITLE, title),
            (SUMMARY, self._content(summary)),
            (SIGNATURE, self._content(words(signatures))),
            (KEYWORDS, [ending_key(keyword) for keyword in dict.fromkeys(_KEYWORD.findall(signatures))]),
            (SURROUNDINGS, words(page.slug) if entry.parent is None else surroundings),
            (INDEX_TERMS, words(terms) + literals(terms.replace(" ; ", "\n")) if terms else []),
            (ITEMS, list(dict.fromkeys(self._content(words(items)) + literals(items))) if items else []),
            (PHRASES, [word for phrase in phrase_words for word in phrase]),
        ]
        if title := self._content(title):
            phrase_words.insert(0, title)
        fields = [field for field in fields if field[1]]
        directed = [side for sentence in sentences for side in sides(sentence, self._ignored)]
        self._pending.append(_Labels(topic, fields, phrase_words[:MAX_PHRASES], directed))

    def score_pending(self, stemmer: Stemmer) -> None:
        """Stems and scores the topics added since the last call. Stemming is much cheaper in bulk."""
        self.word_uses.update(word for each in self._pending for _, found in each.fields for word in found)
        stems, same = self._stems, self._equivalents.stems
        new = stemmer.stems(word for word in self.word_uses if word not in stems)
        stems |= {word: same.get(stem, stem) for word, stem in new.items()}
        for topic, fields, phrases, directed in self._pending:
            frequencies: dict[str, float] = defaultdict(float)
            for (weight, usual_length, length_power), found in fields:
                share = 2 * weight / (1 + len(found) / usual_length) ** length_power
                for word in found:
                    frequencies[stems[word]] += share
            for stem, frequency in frequencies.items():
                self._topics[stem].append(topic)
                self._scores[stem].append(math.ceil(MAX_SCORE * frequency / (frequency + _SATURATION)))
            for key, count in Counter(side + stems[word] for side, word in directed if word in stems).items():
                self._topics[key].append(topic)
                self._scores[key].append(min(count, MAX_SCORE))
            self._phrase_stems.append([{stems[word] for word in phrase} for phrase in phrases])
            for key, phrase in enumerate(self._phrase_stems[-1], topic * MAX_PHRASES):
                for stem in phrase:
                    self._phrases[stem].append(key)
        self._pending.clear()

    def rarities(self, body_counts: Mapping[str, int], bodies: int) -> dict[str, float]:
        """Each stem's inverse frequency, in labels and bodies together."""
        topics = len(self._phrase_stems)
        return {
            stem: math.log(
                1
                + topics
                / (1 + len(self._topics.get(stem, ())) + body_counts.get(stem, 0) * topics / bodies / 3)
            )
            for stem in sorted(self._topics.keys() | body_counts.keys())
        }

    def postings(self) -> Iterator[tuple[str, bytes, bytes, bytes]]:
        for stem, topics in sorted(self._topics.items()):
            yield stem, pack("I", topics), bytes(self._scores[stem]), pack("I", self._phrases.get(stem, ()))

    def phrase_weights(self, topic: int, rarities: dict[str, float]) -> bytes:
        totals = (math.fsum([rarities[stem] for stem in phrase]) for phrase in self._phrase_stems[topic])
        return bytes(min(round(total), 254) + 1 for total in totals)

    def spellings(self) -> list[tuple[str, int]]:
        return sorted(
            item for item in self.word_uses.items() if len(item[0]) > 3 and item[0][0] != LITERAL_MARK
        )

    def _content(self, found: list[str]) -> list[str]:
        return [word for word in found if word not in self._ignored]

    def _title_words(self, title: str) -> list[str]:
        if title not in self._page_words:
            self._page_words[title] = self._content(self._words(title))
        return self._page_words[title]
