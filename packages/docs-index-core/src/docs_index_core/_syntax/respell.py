"""Respells the syntax of 3.12 and later as 3.11 code of the same width."""

import keyword
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from pytokens import TokenType

from docs_index_core._syntax import features
from docs_index_core._syntax.characters import has_new_character_names, respell_character_names
from docs_index_core._syntax.strings import respell_strings
from docs_index_core._syntax.tokens import Token, TokenizedSource

_LOOSER_THAN_UNPACKING = {":", "if", "or", "and", "not", "in", "is", "<", ">", "<=", ">=", "==", "!="}


def respell(text: str) -> TokenizedSource:
    source = TokenizedSource(text)
    if has_new_character_names(text):
        for tokens in (*(group.inside for group in source.groups), *source.lines):
            respell_character_names(source, tokens)
    for group in source.groups:
        respell_strings(source, group.inside)
        _comprehension(source, group)
    for line in source.lines:
        respell_strings(source, line)
        if line and line[0].text == "except":
            _except_list(source, line)
        elif line and line[0].text == "case":
            _pattern_signs(source, line)
        for position, token in enumerate(line):
            if token.text in ("def", "class"):
                _generic_definition(source, line[position + 1 : position + 4], is_class=token.text == "class")
            elif position == 0 or line[position - 1].text in (";", ":"):
                _soft_keyword(source, line, position)
    return source


def _comprehension(source: TokenizedSource, group: Token) -> None:
    """`[*a for a in b]` to `[ a for a in b]`, and `{**a for a in b}` to `{0:a for a in b}`."""
    tokens = group.inside
    if not tokens or tokens[0].text not in ("*", "**"):
        return
    unpacked = list(takewhile(lambda token: token.text != "for", tokens))
    # As in a plain list or set, what one star unpacks cannot be a test.
    is_strict = tokens[0].text == "*" and group.text != "("
    is_malformed = is_strict and any(token.text in _LOOSER_THAN_UNPACKING for token in unpacked)
    if len(unpacked) < len(tokens) and not is_malformed:
        source.note(features.COMPREHENSION_UNPACKING, tokens[0].start)
        source.write(tokens[0].start, " " if tokens[0].text == "*" else "0:")


def _except_list(source: TokenizedSource, line: list[Token]) -> None:
    """`except A, B:` to `except A| B:`. With `as`, every version wants the parentheses."""
    texts = [token.text for token in line]
    header = texts[: texts.index(":")] if ":" in texts else []
    if "," in header and "as" not in header:
        source.note(features.BARE_EXCEPT_LIST, line[0].start)
        for position, text in enumerate(header):
            if text == ",":
                source.write(line[position].start, "|" if position + 1 < len(header) else " ")


def _pattern_signs(source: TokenizedSource, line: list[Token]) -> None:
    """`case +1:` to `case -1:`."""
    texts = [token.text for token in line]
    # Without a colon, `case` is a variable.
    if ":" not in texts or "=" in texts[: texts.index(":")]:
        return
    rows = [line[1 : min(texts.index(text) for text in (":", "if") if text in texts)]]
    for row in rows:
        for position, token in enumerate(row):
            if token.inside:
                rows.append(token.inside)
            elif token.text == "+" and (position == 0 or row[position - 1].kind is not TokenType.number):
                source.note(features.PATTERN_PLUS, token.start)
                source.write(token.start, "-")


def _generic_definition(source: TokenizedSource, tokens: list[Token], *, is_class: bool) -> None:
    """`def f[T](x)` to `def f(   x)`, and `class C[T]:` to `class C( ):`."""
    if len(tokens) == 3 and tokens[1].text == "[" and tokens[1].inside:
        _, parameters, following = tokens
        source.note(features.TYPE_PARAMETERS, parameters.start)
        _type_parameters(source, parameters)
        if following.text == "(":
            if is_class:
                _forbid_effects(source, following.inside)
            source.blank(parameters.end - 1, following.start + 1)


def _soft_keyword(source: TokenizedSource, line: list[Token], position: int) -> None:
    """`lazy import a` to `import      a`, and `type A[T] = B` to `A     [0] = B`."""
    tokens = line[position : position + 4]
    if len(tokens) < 3:
        return
    first, second, third = tokens[:3]
    if first.text == "lazy" and second.text in ("import", "from"):
        source.note(features.LAZY_IMPORT, first.start)
    elif first.text == "type" and second.kind is TokenType.identifier and third.text == "=":
        source.note(features.TYPE_STATEMENT, first.start)
        _check_alias(source, line, position)
    elif first.text == "type" and third.text == "[" and third.inside and tokens[-1].text == "=":
        source.note(features.TYPE_STATEMENT, first.start)
        _check_alias(source, line, position)
        _type_parameters(source, third)
        source.write(third.start, "[")
        source.write(third.inside[0].start, "0")
        source.write(third.end - 1, "]")
    else:
        return
    # Swapping the words keeps the indentation, and any continued line between them.
    source.write(first.start, second.text + source.original[first.end : second.start] + " " * len(first.text))


def _check_alias(source: TokenizedSource, line: list[Token], position: int) -> None:
    """The assignment that a `type` statement becomes allows more than it does."""
    end = next((place for place in range(position, len(line)) if line[place].text == ";"), len(line))
    statement = line[position:end]
    _forbid_effects(source, statement)
    separators = [token for token in _before_lambda(statement) if token.text in ("=", ",")]
    source.errors += ((token.start, "invalid syntax") for token in separators[1:])


def _before_lambda(tokens: Sequence[Token]) -> Iterator[Token]:
    """A lambda has its own `=`, commas and scope."""
    return takewhile(lambda token: token.text != "lambda", tokens)


def _type_parameters(source: TokenizedSource, group: Token) -> None:
    """Leaves empty parentheses. Without its stars, `T: int = bool` is a statement, and is parsed as one."""
    runs = [
        list(run)
        for is_comma, run in groupby(group.inside, key=lambda token: token.text == ",")
        if not is_comma
    ]
    texts = [token.text for token in group.inside]
    if texts.count(",") > len(runs) or texts[0] == ",":
        source.errors.append((group.start, "invalid type parameter"))
    names: set[str] = set()
    follows_default = False
    for tokens in runs:
        is_variadic = len(tokens) > 1 and tokens[0].text in ("*", "**")
        name, *rest = tokens[1:] if is_variadic else tokens
        default = next((token for token in _before_lambda(rest) if token.text == "="), None)
        is_name = name.kind is TokenType.identifier and not keyword.iskeyword(name.text)
        unpacks_default = any(a is default and b.text == "*" for a, b in pairwise(rest))
        follower = rest[0].text if rest else "="
        errors = {
            "invalid type parameter": not is_name or follower not in (":", "="),
            "only a type parameter with one star can have a starred default": unpacks_default
            and tokens[0].text != "*",
            f"duplicate type parameter '{name.text}'": name.text in names,
            "a type parameter with stars cannot have a bound": is_variadic and follower == ":",
            f"non-default type parameter '{name.text}' follows default type parameter": follows_default
            and not default,
        }
        source.errors += ((name.start, message) for message, holds in errors.items() if holds)
        _forbid_effects(source, rest)
        source.extracts.append((name.start, source.text(name.start, tokens[-1].end)))
        names.add(name.text)
        if default:
            source.note(features.TYPE_PARAMETER_DEFAULT, default.start)
            follows_default = True
    source.type_parameters |= names
    source.blank(group.start, group.end)
    source.write(group.start, "(")
    source.write(group.end - 1, ")")


def _forbid_effects(source: TokenizedSource, tokens: Sequence[Token]) -> None:
    """Bounds, defaults and aliases are evaluated later, in a scope of their own."""
    rows = [tokens]
    for row in rows:
        for token in _before_lambda(row):
            if token.text in ("yield", "await", ":="):
                source.errors.append((token.start, f"'{token.text}' cannot be used within a type definition"))
            rows.append(token.inside)
