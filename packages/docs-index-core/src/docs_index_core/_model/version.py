"""A version that can be compared."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

_VERSION = re.compile(
    r"""v?(?:(?P<epoch>\d{1,9})!)?(?P<numbers>\d{1,18}(?:\.\d{1,18})*)
        (?:[-_.]?(?P<stage>alpha|beta|preview|pre|rc|a|b|c)[-_.]?(?P<step>\d{0,18}))?
        (?:[-_.]?post[-_.]?(?P<post>\d{0,18}))?
        (?:[-_.]?dev[-_.]?(?P<dev>\d{0,18}))?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_DEVELOPMENT, _ALPHA, _BETA, _CANDIDATE, _FINAL = range(5)
_STAGES = {"a": _ALPHA, "alpha": _ALPHA, "b": _BETA, "beta": _BETA}


@dataclass(frozen=True, slots=True, order=True, init=False)
class Version:
    """Orders as PEP 440 does: `3.9` before `3.10`, `2.0.0rc1` before `2.0.0`, and `2.0` equal to `2.0.0`.

    Docs may call a version anything, so no text is refused. What has no number comes first.
    """

    text: str = field(compare=False)
    numbers: tuple[int, ...] = field(compare=False, repr=False)
    """`(3, 13, 2)` for `3.13.2rc1`."""
    _order: tuple[object, ...] = field(repr=False)

    def __init__(self, text: str) -> None:
        numbers, order = _parse(text)
        object.__setattr__(self, "text", text)
        object.__setattr__(self, "numbers", numbers)
        object.__setattr__(self, "_order", order)

    def __str__(self) -> str:
        return self.text

    def includes(self, release: str | None) -> bool:
        """Whether `release` is of this series or an older one: `3.13` includes `3.13.2` and `3.9`."""
        return release is not None and _parse(release)[0][: len(self.numbers)] <= self.numbers


@lru_cache(maxsize=1024)
def _parse(text: str) -> tuple[tuple[int, ...], tuple[object, ...]]:
    """The leading numbers, and the key to sort by."""
    if not (found := _VERSION.match(text)):
        return (), (-1, text)
    numbers = significant = tuple(map(int, found["numbers"].split(".")))
    while significant[-1:] == (0,):
        significant = significant[:-1]
    epoch, step, post, dev = (int(found[part] or 0) for part in ("epoch", "step", "post", "dev"))
    is_post, is_dev = found["post"] is not None, found["dev"] is not None
    if found["stage"]:
        stage = _STAGES.get(found["stage"].lower(), _CANDIDATE)
    else:
        stage = _DEVELOPMENT if is_dev and not is_post else _FINAL
    return numbers, (epoch, significant, stage, step, is_post, post, not is_dev, dev)
