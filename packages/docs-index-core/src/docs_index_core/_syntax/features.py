"""The syntax that Python has gained since 3.10, and that it has given up."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    added: str
    replacement: str
    slug: str
    anchor: str


@dataclass(frozen=True, slots=True)
class RetiredFeature:
    name: str
    since: str
    """The first version that rejects it, or warns of it."""
    message: str
    replacement: str
    slug: str
    anchor: str
    only_warns: bool = False


_COMPOUND, _SIMPLE = "reference/compound_stmts", "reference/simple_stmts"
_EXPRESSIONS, _LEXICAL = "reference/expressions", "reference/lexical_analysis"


def _in_f_string(what: str, replacement: str) -> Feature:
    return Feature(f"{what} in an f-string field", "3.12", replacement, _LEXICAL, "f-strings")


def character_name(escape: str, added: str) -> Feature:
    return Feature(
        escape, added, "Write the character itself, or its \\U code.", _LEXICAL, "escape-sequences"
    )


EXCEPT_STAR = Feature("except*", "3.11", "Use a plain except clause.", _COMPOUND, "except-star")
STARRED_SUBSCRIPT = Feature(
    "unpacking in a subscript", "3.11", "Write x[(*items,)].", _EXPRESSIONS, "subscriptions"
)
STARRED_ANNOTATION = Feature(
    "starred annotation", "3.11", "Use typing_extensions.Unpack.", _COMPOUND, "function-definitions"
)
NESTED_ASYNC_COMPREHENSION = Feature(
    "async comprehension in a plain one",
    "3.11",
    "Write the outer one as a loop.",
    _EXPRESSIONS,
    "comprehensions",
)
TYPE_STATEMENT = Feature(
    "type statement", "3.12", "Use an assignment annotated with typing.TypeAlias.", _SIMPLE, "type"
)
TYPE_PARAMETERS = Feature(
    "type parameter list", "3.12", "Use typing.TypeVar and typing.Generic.", _COMPOUND, "type-params"
)
F_STRING_QUOTE = _in_f_string("reusing the enclosing quote", "Use the other kind of quote inside.")
F_STRING_BACKSLASH = _in_f_string("backslash", "Compute the value before the string.")
F_STRING_COMMENT = _in_f_string("comment", "Move it out of the string.")
F_STRING_LINE_BREAK = _in_f_string("line break", "Join the lines, or use triple quotes.")
F_STRING_SPACE = _in_f_string("space after the conversion", "Remove the space.")
F_STRING_NESTING = _in_f_string("third level of format fields", "Compute the format before the string.")
TYPE_PARAMETER_DEFAULT = Feature(
    "type parameter default", "3.13", "Use typing_extensions.TypeVar(default=...).", _COMPOUND, "type-params"
)
GLOBAL_IN_HANDLER = Feature(
    "global declaration in an except block, of a name that the else block uses",
    "3.13",
    "Declare it before the try.",
    _SIMPLE,
    "global",
)
T_STRING = Feature(
    "t-string", "3.14", "Use an f-string, or pass the values separately.", _LEXICAL, "t-strings"
)
BARE_EXCEPT_LIST = Feature(
    "except A, B without parentheses", "3.14", "Write except (A, B).", _COMPOUND, "except"
)
FORWARD_ANNOTATION = Feature(
    "unquoted forward reference in an annotation",
    "3.14",
    "Quote it, or add from __future__ import annotations.",
    _COMPOUND,
    "annotations",
)
TYPE_CHECKING_ANNOTATION = Feature(
    "unquoted annotation with a name that is defined only under TYPE_CHECKING",
    "3.14",
    FORWARD_ANNOTATION.replacement,
    _COMPOUND,
    "annotations",
)
LAZY_IMPORT = Feature(
    "lazy import", "3.15", "Import it inside the function that needs it.", _SIMPLE, "lazy-imports"
)
COMPREHENSION_UNPACKING = Feature(
    "unpacking in a comprehension", "3.15", "Add a second for clause.", _EXPRESSIONS, "comprehensions"
)
PATTERN_PLUS = Feature(
    "unary plus in a pattern", "3.15", "Leave the sign out.", _COMPOUND, "literal-patterns"
)

EXCEPT_COMMA_TARGET = RetiredFeature(
    "except A, e",
    "3.0",
    "`except A, e` is Python 2: a SyntaxError up to 3.13, while from 3.14 it takes e for a second class",
    "Write except A as e.",
    _COMPOUND,
    "except",
)
PRINT_TO_FILE = RetiredFeature(
    "print >>",
    "3.0",
    "`print >>file` is Python 2, and raises TypeError",
    "Write print(..., file=file).",
    "library/functions",
    "print",
)
INVALID_ESCAPE = RetiredFeature(
    "invalid escape sequence",
    "3.12",
    "An invalid escape sequence draws a SyntaxWarning since 3.12, and is due to become an error",
    'Use a raw string, r"...", or double the backslash.',
    _LEXICAL,
    "escape-sequences",
    only_warns=True,
)
F_STRING_GENERATOR = RetiredFeature(
    "bare generator in an f-string field",
    "3.12",
    "A generator in an f-string field needs parentheses since 3.12",
    "Put it in parentheses.",
    _LEXICAL,
    "f-strings",
)
EFFECT_IN_ANNOTATION = RetiredFeature(
    "yield, await or := in an annotation",
    "3.14",
    "An annotation cannot hold yield, await or := since 3.14",
    "Compute the value before the annotation.",
    _COMPOUND,
    "annotations",
)
