"""Finds the places where a file makes names at run time.

Searching the text is many times quicker than walking every expression. A match in a string or a comment
can only make a namespace count as open, which is the safe side.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple

_TARGET = rb"\s*([\w.]+|type\(self\)|)"
_SETATTR = re.compile(rb"setattr(?:__)?\(" + _TARGET + rb"""(?:\s*,\s*["'](\w+)["']\s*,)?""")
_DICT_WRITE = re.compile(
    rb"""\.__dict__(?:\[["'](\w+)["']\]\s*=(?!=)|\[[^\n=]*\]\s*=(?!=)|\.update|\.setdefault|\s*=(?!=)| *\n)"""
)
_NAMESPACES = [re.compile(name + rb"\((\w*)\)") for name in (b"globals", b"locals", b"vars")]
_READ_AFTER = re.compile(rb"\[[^\n=]*+(?!=)|\[[^\n=]*\]\.|\.(?:get|keys|items|values|copy|pop)\b")
_READ_BEFORE = re.compile(rb"(?:\bin |\b(?:list|set|sorted|tuple|dict)\(|__import__\(.*|\*\*|% )$")
_OWN_MODULE = re.compile(rb"modules(?:\[|\.get\()__name__")
_WRAPS_SELF = re.compile(rb"update_wrapper\(self\b")
_EXEC = re.compile(rb"exec\(")
_NAMED_MODULE = re.compile(rb"""sys\.modules\[["']([\w.]+)["']\](?!\.(?!__dict__))""")
# Patterns stay apart, since one that starts with fixed text is found far sooner.
_IMPORT_SYSTEM: dict[bytes, Literal["modules", "importer"]] = {
    rb"sys\.modules\[": "modules",
    rb"f_globals": "modules",
    rb"sys\.modules(?:\[[^\n=]*\] *=(?!=)|\.setdefault|\.update)": "importer",
    rb"meta_path": "importer",
    rb"__path__ *(?:\+?=|\.append|\.extend|\.insert)": "importer",
}
_NAME_ARGUMENT = re.compile(rb", ([\w.]+),")
_MAX_READ_DISTANCE = 1200
_MAX_ALIAS_REACH = 100_000


class DynamicWrite(NamedTuple):
    offset: int
    kind: Literal["attribute", "dictionary", "globals", "locals", "modules", "importer"]
    """What is changed: an attribute of `target` or its `__dict__`, the module's or the scope's names, other
    modules (`target`, if it is spelt out), or which modules can be imported."""
    target: str = ""
    name: str = ""
    """The attribute, unless it is computed."""

    @property
    def is_computed_attribute(self) -> bool:
        return self.kind in ("attribute", "dictionary") and not self.name


class DynamicWrites:
    def __init__(self, data: bytes) -> None:
        self.all = sorted(write for write in _find(data) if not _is_comment_or_example(data, write.offset))

    def between(self, start: int, end: int) -> list[DynamicWrite]:
        return self.all[bisect_left(self.all, (start,)) : bisect_left(self.all, (end,))]


def _find(data: bytes) -> Iterator[DynamicWrite]:
    for found in _SETATTR.finditer(data):
        if not (before := _line_before(data, found.start())).endswith(b"def __") and not _replaces(
            data, found
        ):
            is_own = before.endswith((b").__", b"self.__"))  # super().__setattr__(name, value)
            target = "self" if is_own else found[1].decode()
            yield DynamicWrite(
                found.start(), "attribute", target, "" if is_own else (found[2] or b"").decode()
            )
    for found in _DICT_WRITE.finditer(data):
        target = re.split(rb"[^\w.]", _line_before(data, found.start()))[-1]
        yield DynamicWrite(found.start(), "dictionary", target.decode(), (found[1] or b"").decode())
    for pattern in _NAMESPACES:
        for found in pattern.finditer(data):
            if _may_write(data, found):
                kind = "dictionary" if found[1] else "globals" if found[0].startswith(b"g") else "locals"
                yield DynamicWrite(found.start(), kind, found[1].decode())
    yield from (DynamicWrite(found.start(), "attribute", "self") for found in _WRAPS_SELF.finditer(data))
    yield from (DynamicWrite(found.start(), "globals") for found in _OWN_MODULE.finditer(data))
    yield from (DynamicWrite(found.start(), "locals") for found in _EXEC.finditer(data))
    for found in _NAMED_MODULE.finditer(data):
        yield DynamicWrite(found.start(), "modules", found[1].decode())
    for pattern, kind in _IMPORT_SYSTEM.items():
        yield from (DynamicWrite(found.start(), kind) for found in re.finditer(pattern, data))


def _replaces(data: bytes, call: re.Match[bytes]) -> bool:
    """Whether a `setattr` only puts something in the place of what its function has just found there."""
    if not call[1] or not (name := _NAME_ARGUMENT.match(data, call.end())):
        return False
    target, variable = re.escape(call[1]), re.escape(name[1])
    reads = rb"getattr\(%b, %b\)|for %b(?:, \w+)? in %b\.__dict__" % (target, variable, variable, target)
    *before, since = re.split(reads, data[max(call.start() - _MAX_READ_DISTANCE, 0) : call.start()])
    return bool(before) and not re.search(
        rb"\b(?:def |else:|except|%b = |for %b\b)" % (variable, variable), since
    )


def _may_write(data: bytes, found: re.Match[bytes]) -> bool:
    """Whether a namespace's dictionary is written to, or handed to code that might."""
    before = _line_before(data, found.start())
    if re.search(rb"[\w.]$", before[-1:]) or _READ_BEFORE.search(before):
        return False
    if alias := re.fullmatch(rb"\s*(\w+) = ", before):
        uses = re.compile(rb"\b" + alias[1] + rb"\b").finditer(data, found.end())
        is_far = len(data) - found.end() > _MAX_ALIAS_REACH
        return is_far or not all(_READ_AFTER.match(data, use.end()) for use in uses)
    return not _READ_AFTER.match(data, found.end())


def _is_comment_or_example(data: bytes, offset: int) -> bool:
    return _line_before(data, offset).lstrip().startswith((b"#", b">>>"))


def _line_before(data: bytes, offset: int) -> bytes:
    return data[max(offset - 200, 0) : offset].rpartition(b"\n")[2]
