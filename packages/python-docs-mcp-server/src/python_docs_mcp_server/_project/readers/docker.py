"""The Python of a Dockerfile's base image."""

import re

from ..files import Declaration
from .documents import lines

_VARIABLE = re.compile(r"\$(?:\{(?P<braced>\w+)(?::?-(?P<default>[^}$]*))?\}|(?P<bare>\w+))")
# python:3.13-slim, devcontainers/python:1-3.13-bookworm, uv:python3.13-alpine, ubi9/python-312
_IMAGE = re.compile(
    r"(?:^|/)(?:python|pypy):(?:(?:dev|\d[\d.]*)-(?=3\.))?(?P<tag>[23]\.\d\d?(?:\.\d\d?)?)(?!\d)"
    r"|[:/-](?:python|py)-?(?P<major>3)\.?(?P<minor>\d\d?)(?!\d)"
)
_MAX_IMAGE_CHARS = 500


def parse_dockerfile(text: str) -> Declaration:
    """The last stage that has a Python, since the last stage is what runs."""
    arguments: dict[str, str] = {}
    version = None

    def expand(word: str) -> str:
        value = _VARIABLE.sub(
            lambda found: arguments.get(found["braced"] or found["bare"]) or found["default"] or "", word
        )
        return value.strip("'\"")[:_MAX_IMAGE_CHARS]

    for instruction, *words in map(str.split, lines(re.sub(r"\\[ \t]*\n", " ", text))):
        if instruction.upper() == "ARG":
            pairs = (word.partition("=") for word in words if "=" in word)
            arguments.update({name: expand(value) for name, _, value in pairs})
        elif instruction.upper() == "FROM":
            image = next((expand(word) for word in words if not word.startswith("--")), "")
            if found := _IMAGE.search(image.lower()):
                version = found["tag"] or f"{found['major']}.{found['minor']}"
    return Declaration(version)
