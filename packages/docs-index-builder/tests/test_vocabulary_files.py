"""The form of the vocabulary. That each key resolves is tested on the real docs, in tests/corpus."""

import re
from pathlib import Path

import docs_index_builder

FOLDER = Path(docs_index_builder.__file__).parent / "_providers" / "cpython" / "vocabulary"


def test_each_line_is_a_key_and_its_phrases_and_each_key_stands_once():
    seen = set()
    for file in FOLDER.rglob("*.tsv"):
        for line in file.read_text("utf-8").splitlines():
            assert re.fullmatch(r"\S+\t\S[^\t]*", line), f"{file.name}: {line}"
            key = line.partition("\t")[0]
            key = (file, key) if key.startswith("#") else key
            assert key not in seen
            seen.add(key)
    assert len(seen) > 3000


def test_each_line_of_a_package_vocabulary_is_a_new_name_with_phrases():
    files = list((Path(docs_index_builder.__file__).parent / "_providers/package/vocabulary").glob("*.tsv"))
    assert files
    for file in files:
        rows = [line.split("\t") for line in file.read_text("utf-8").splitlines()]
        assert [row for row in rows if len(row) != 2 or not all(row[1].split("; "))] == []
        assert len({name for name, _ in rows}) == len(rows), file.name
