"""How much search favours each of a package's objects, before it has seen the query."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from operator import mul
from statistics import fmean
from typing import NamedTuple

from docs_index_builder._api.rendering.entries import Text
from docs_index_builder._providers.package.catalog import Item

_CALLED = re.compile(r"[.@ (`]([A-Za-z]\w+)[(\n]")
_NAMED_IN_README = re.compile(r"(?<=[.@`])\w+|\b\w+(?=\()")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_MAX_DEPTH = 3


class Written(NamedTuple):
    """An object with its entry."""

    item: Item
    text: Text
    role: str
    owner: Item | None
    """Its class."""

    @property
    def last_name(self) -> str:
        return self.item.name.rpartition(".")[2]


class Signs(NamedTuple):
    """What a package shows of how much an object is used. Counts are taken as logarithms."""

    in_docstrings: float
    in_examples: float
    in_readme: float
    namesakes: float
    """How many objects share those mentions."""
    owner_in_docstrings: float
    length: float
    """Of its docstring, against the package's usual one."""
    name_parts: float
    depth: float
    member: float
    value: float
    module: float
    internal: float
    deprecated: float


WEIGHTS = Signs(
    in_docstrings=0.25,
    in_examples=0.18,
    in_readme=0.56,
    namesakes=-0.1,
    owner_in_docstrings=0.21,
    length=0.54,
    name_parts=-0.28,
    depth=-0.45,
    member=-1.2,
    value=-0.7,
    module=-2.1,
    internal=-1.9,
    deprecated=-2.0,
)
"""From a logistic regression that tells, for fifty packages, which names their vocabulary lists.

`deprecated` is chosen, so that an object comes after its replacement."""


def name_parts(name: str) -> list[str]:
    return [part.lower() for part in _NAME_PART.findall(name)]


def priors(entries: Sequence[Written], readme: str) -> dict[str, float]:
    signs = _signs(entries, readme)
    return {each.item.name: sum(map(mul, WEIGHTS, own)) for each, own in zip(entries, signs, strict=True)}


def well_known_prior(prior: float, phrases: int) -> float:
    """For a name of the vocabulary, which has the more phrases the better it is known."""
    return max(prior, 0) / 2 + 1 + math.log1p(phrases) * 0.8


def _signs(entries: Sequence[Written], readme: str) -> Iterator[Signs]:
    namesakes = Counter(each.last_name for each in entries)
    in_readme = Counter(_NAMED_IN_README.findall(readme))
    in_examples = Counter(name for each in entries for name in _called_in_examples(each.text.markdown))
    lengths = [math.log1p(len(each.text.markdown.partition("\n\n")[2]) / 50) for each in entries]
    usual_length = fmean(lengths or [0])
    for each, length in zip(entries, lengths, strict=True):
        item, name = each.item, each.last_name
        yield Signs(
            in_docstrings=math.log1p(item.mentions),
            in_examples=math.log1p(in_examples[name]),
            in_readme=math.log1p(in_readme[name]),
            namesakes=math.log(namesakes[name]),
            owner_in_docstrings=math.log1p(each.owner.mentions) if each.owner else 0,
            length=length - usual_length,
            name_parts=len(name_parts(name)),
            depth=min(item.module.count("."), _MAX_DEPTH),
            member=each.owner is not None,
            value=each.role in ("data", "attribute"),
            module=each.role == "module",
            internal=item.is_internal,
            deprecated=each.text.is_deprecated,
        )


def _called_in_examples(markdown: str) -> set[str]:
    return {name for code in markdown.split("```")[1::2] for name in _CALLED.findall(code)}
