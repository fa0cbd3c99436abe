"""Respells t-strings, and the f-strings that 3.11 cannot read, so that only their fields are left.

`f"a{x}b{y!r}"` becomes `(0 (x) (y  ))`: calls of a number, which real code never makes.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from pytokens import TokenType

from docs_index_core._syntax import features
from docs_index_core._syntax.features import Feature, RetiredFeature
from docs_index_core._syntax.tokens import LITERAL_TEXT, Token, TokenizedSource

_STRINGS = {TokenType.string, TokenType.fstring_start, TokenType.tstring_start}
_AFTER_EXPRESSION = re.compile(r"(?:=(?:\s|#.*)*+)?(?:![rsa](?:\s|#.*)*+)?[:}]")


def respell_strings(source: TokenizedSource, tokens: Sequence[Token]) -> None:
    for is_string, run in groupby(tokens, key=lambda token: token.kind in _STRINGS):
        if is_string:
            _concatenation(source, list(run))


def _concatenation(source: TokenizedSource, strings: list[Token]) -> None:
    templates = [string.kind is TokenType.tstring_start for string in strings]
    if all(templates):
        found = [(features.T_STRING, strings[0].start)]
    elif any(templates):
        return  # No version joins a t-string to another kind.
    else:
        found = [use for string in strings for use in _new_uses(source.original, string)]
    # What is malformed stays as it is, for `ast` to reject.
    if not found or not all(_is_well_formed(source.original, string) for string in strings):
        return
    source.note(*found[0])
    position = strings[0].start
    for field, expression_end, _ in (field for string in strings for field in _fields(string)):
        source.blank(position, field.start)
        source.write(field.start, "(")
        _respell_yield(source, field)
        # A format's own fields come later, and blank what is before them.
        source.write(expression_end, ")")
        position = expression_end + 1
    source.blank(position, strings[-1].end)
    number, has_fields = int(all(templates)), position != strings[0].start
    source.write(strings[0].start, f"({number}" if has_fields else f"{number}(")
    source.write(strings[-1].end - 1, ")")


def _respell_yield(source: TokenizedSource, field: Token) -> None:
    """An argument cannot be a bare `yield`, so `yield from x` becomes `0,         x`."""
    for token, keyword, spelling in zip(field.inside, ("yield", "from"), ("0,   ", "    "), strict=False):
        if token.text != keyword:
            return
        source.write(token.start, spelling)


def _fields(string: Token) -> Iterator[tuple[Token, int, int]]:
    """Each field in reading order, with where its expression ends and how deep it is in formats."""
    pending = [(token, 1) for token in reversed(string.inside)]
    while pending:
        field, depth = pending.pop()
        if field.kind is TokenType.lbrace:
            ends = (place for place, token in enumerate(field.inside) if token.text in ("=", "!", ":"))
            rest = field.inside[next(ends, len(field.inside)) :]
            yield field, rest[0].start if rest else field.end - 1, depth
            pending += ((token, depth + 1) for token in reversed(rest))


def _is_well_formed(source: str, string: Token) -> bool:
    literals = (source[token.start : token.end] for token in string.inside if token.kind in LITERAL_TEXT)
    return (
        not re.match("r?b", string.text, re.IGNORECASE)
        and not any("}" in re.sub(r"\\N\{[\w -]*\}|\}\}", "", literal) for literal in literals)
        and all(
            source[field.start + 1 : end].strip() and _AFTER_EXPRESSION.match(source, end)
            for field, end, _ in _fields(string)
        )
    )


def _new_uses(source: str, string: Token) -> Iterator[tuple[Feature | RetiredFeature, int]]:
    quote = string.text.lstrip("fFrR")
    for field, expression_end, depth in _fields(string):
        expression = source[field.start : expression_end]
        tests = (
            (features.F_STRING_QUOTE, quote in expression),
            (features.F_STRING_BACKSLASH, "\\" in expression),
            (features.F_STRING_COMMENT, "#" in expression and _has_comment(source, field)),
            (features.F_STRING_LINE_BREAK, len(quote) == 1 and "\n" in expression),
            (features.F_STRING_SPACE, re.match(r"(=\s*)?![rsa]\s", source[expression_end : field.end])),
            (features.F_STRING_NESTING, depth > 2),
            (features.F_STRING_GENERATOR, any(token.text == "for" for token in field.inside)),
        )
        yield from ((feature, field.start) for feature, holds in tests if holds)


def _has_comment(source: str, group: Token) -> bool:
    """Whether a `#` lies between the tokens of `group`, and not in a string."""
    groups = [group]
    for current in groups:
        position = current.start
        for token in current.inside:
            if "#" in source[position : token.start]:
                return True
            position = token.end
            if token.kind not in _STRINGS and token.inside:
                groups.append(token)
        if "#" in source[position : current.end]:
            return True
    return False
