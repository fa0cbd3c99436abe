"""What is true of any Python project: its tracebacks, and the words that people ask in."""

import tomllib
from pathlib import Path

from docs_index_core import Hints


def common_hints() -> Hints:
    return Hints(**tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")))
