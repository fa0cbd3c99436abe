import importlib
import re
from pathlib import Path

from docs_index_builder import _notes


def test_each_pattern_matches_the_sentence_above_it():
    examples = [
        (getattr(importlib.import_module(f"{_notes.__name__}.{file.stem}"), name), sentence)
        for file in Path(_notes.__file__).parent.glob("*.py")
        for sentence, name in re.findall(r"^# Matches: (.*)\n(\w+)", file.read_text("utf-8"), re.MULTILINE)
    ]
    assert len(examples) > 30
    assert [sentence for pattern, sentence in examples if not pattern.search(sentence)] == []
