"""Summaries as an index stores them: each record is a JSON list of its fields.

The docstrings are left out, since the index has them already, in its entries.
"""

import json
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Sequence
from typing import Any

from docs_index_builder._api.summaries.records import Binding, LazyNamespace, Namespace, Summary, Warned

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


def summary_as_row(summary: Summary) -> Summary:
    return summary._replace(
        assigned=list(summary.assigned),
        assigned_to_modules=list(summary.assigned_to_modules),
        doc="",
        attached_docs={},
        names=_namespace_as_texts(summary.names),
    )


def summary_from_row(row: list[Any]) -> Summary:
    stored = Summary(*row)
    return stored._replace(
        warned=[Warned(*each) for each in stored.warned], names=LazyNamespace(stored.names, _bindings)
    )


def _binding_as_row(binding: Binding) -> list[Any]:
    if binding.overloads or binding.members:
        overloads = list(map(_binding_as_row, binding.overloads))
        binding = binding._replace(overloads=overloads, members=_namespace_as_texts(binding.members))
    row = list(binding._replace(doc=""))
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
        members=LazyNamespace(stored.members, _bindings),
    )


def _namespace_as_texts(namespace: Namespace) -> dict[str, str]:
    """Each name's bindings as JSON, compressed if long: a stub's classes can run to a megabyte."""
    texts = {name: _to_json(list(map(_binding_as_row, each))) for name, each in namespace.items()}
    return {
        name: text if len(text) <= _MAX_PLAIN_TEXT else b2a_base64(_compress(text), newline=False).decode()
        for name, text in texts.items()
    }


def _compress(text: str) -> bytes:
    return zlib.compress(text.encode(), 2, wbits=13)


def _bindings(text: str) -> list[Binding]:
    rows = json.loads(text if text.startswith("[") else zlib.decompress(a2b_base64(text)))
    return list(map(_binding_from_row, rows))
