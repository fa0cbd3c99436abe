"""Summaries as an index and the disk cache store them: each record is a JSON list of its fields.

An index leaves out the docstrings, since it has them already, in its entries.
"""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator, Sequence
from typing import Any

from docs_index_builder._api.summaries.records import Binding, Namespace, Summary, Warned

_REQUIRED_FIELDS = len(Binding._fields) - len(Binding._field_defaults)
_MAX_PLAIN_TEXT = 2000
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def pack(value: object) -> bytes:
    return _compress(_to_json(value))


def unpack(data: bytes) -> tuple[Any, int]:
    """The value, and the length of its JSON. The value is None if the data is damaged."""
    try:
        text = zlib.decompress(data)
    except zlib.error:
        return None, 0
    return json.loads(text), len(text)


def summary_as_row(summary: Summary, *, with_docs: bool = False) -> list[Any]:
    stored = summary if with_docs else summary._replace(doc="", attached_docs={})
    return json.loads(_to_json(stored._replace(names=_namespace_as_texts(summary.names, with_docs))))


def summary_from_row(row: list[Any]) -> Summary:
    stored = Summary(*row)
    return stored._replace(
        warned=[Warned(*each) for each in stored.warned], names=_StoredNamespace(stored.names)
    )


def _binding_as_row(binding: Binding, with_docs: bool) -> list[Any]:
    if binding.overloads or binding.members:
        overloads = [_binding_as_row(each, with_docs) for each in binding.overloads]
        binding = binding._replace(
            overloads=overloads, members=_namespace_as_texts(binding.members, with_docs)
        )
    row = list(binding if with_docs else binding._replace(doc=""))
    # Every default is empty, so empty fields at the end need not be stored.
    while len(row) > _REQUIRED_FIELDS and not row[-1]:
        row.pop()
    return row


def _binding_from_row(row: Sequence[Any]) -> Binding:
    stored = Binding(*row)
    if not (stored.warned or stored.overloads or stored.members):
        return stored
    return stored._replace(
        warned=[Warned(*each) for each in stored.warned],
        overloads=list(map(_binding_from_row, stored.overloads)),
        members=_StoredNamespace(stored.members),
    )


def _namespace_as_texts(namespace: Namespace, with_docs: bool) -> dict[str, str]:
    """Each name's bindings as JSON, compressed if long: a stub's classes can run to a megabyte."""
    texts = {
        name: _to_json([_binding_as_row(each, with_docs) for each in bindings])
        for name, bindings in namespace.items()
    }
    return {
        name: text if len(text) <= _MAX_PLAIN_TEXT else b2a_base64(_compress(text), newline=False).decode()
        for name, text in texts.items()
    }


def _compress(text: str) -> bytes:
    return zlib.compress(text.encode(), 2, wbits=13)


class _StoredNamespace(Namespace):
    """Most names are never asked for, so each stays text until it is."""

    def __init__(self, texts: Any) -> None:
        self._bindings: dict[str, str | list[Binding]] = texts

    def __getitem__(self, name: str) -> Sequence[Binding]:
        held = self._bindings[name]
        if isinstance(held, str):
            rows = json.loads(held if held.startswith("[") else zlib.decompress(a2b_base64(held)))
            held = self._bindings[name] = list(map(_binding_from_row, rows))
        return held

    def __contains__(self, name: object) -> bool:
        return name in self._bindings

    def __iter__(self) -> Iterator[str]:
        return iter(self._bindings)

    def __len__(self) -> int:
        return len(self._bindings)
