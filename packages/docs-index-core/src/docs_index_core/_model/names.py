"""Names as people and agents write them."""

import re


def bare_name(text: str) -> str:
    """The name without the marks around it: back quotes, a decorator's `@` and a call's `()`."""
    return text.strip().strip("`").removeprefix("@").removesuffix("()")


def package_key(name: str) -> str:
    """A project's name as PEP 503 compares it, with nothing that means anything in a path."""
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:100]
