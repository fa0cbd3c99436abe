from pathlib import Path

import pytest

from docs_index_builder import Environment
from docs_index_core import package_key

PINS = sorted(Path(__file__).with_name("pins").glob("*.txt"))


@pytest.mark.parametrize("pins", PINS, ids=lambda path: path.stem)
def test_the_pinned_releases_are_found_and_no_others(pins, real_packages):
    pinned = (line.split("==") for line in pins.read_text("utf-8").split())
    found = {
        each.key: each.package.version for each in Environment(real_packages / pins.stem).distributions()
    }
    assert found == {package_key(name): version for name, version in pinned}
