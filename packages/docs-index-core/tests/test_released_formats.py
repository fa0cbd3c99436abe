"""An index that a release wrote opens, whole, in every later one.

`formats/N.db.gz` is the builder's `tests/markup/sphinx-3.4`, indexed in format N. Never write one again.
"""

import gzip
from pathlib import Path

import pytest

from docs_index_core import Index
from docs_index_core._storage.schema import FORMAT


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_released_format_still_serves(number, tmp_path):
    packed = Path(__file__).parent / "formats" / f"{number}.db.gz"
    (tmp_path / "index.db").write_bytes(gzip.decompress(packed.read_bytes()))
    (tmp_path / "index.db").chmod(0o444)
    with Index.open(tmp_path / "index.db") as index:
        index.validate()
        assert (index.labels, index.attachment("any")) == ({}, None)
        assert index.verify() == []
        assert "Shut the door." in index.read("garden.Shed.lock").content
        assert [index.search(query).hits[0].anchor for query in ("wet a bed", ":=")] == [
            "garden.water",
            "plans",
        ]
        assert index.history.symbol("garden.Shed.lock").life.added == "1.1"
        assert index.compare("garden.sow", "1.2", "1.2").change == "unchanged"
        notes = [note for page in index.export().pages for entry in page.entries for note in entry.notes]
        assert [(note.kind, note.version) for note in notes] == [("added", "1.1")]
