"""Tests on real packages. PYTHON_DOCS_REAL_PACKAGES names what `scripts/install_real_packages.py` made."""

import os
from pathlib import Path

import pytest

from docs_index_builder import Environment, InstalledPackages


@pytest.fixture(scope="session")
def real_packages():
    """Holds a folder of packages for each file in `pins`."""
    if not (folder := os.environ.get("PYTHON_DOCS_REAL_PACKAGES")):
        pytest.skip("PYTHON_DOCS_REAL_PACKAGES is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def current_packages(real_packages):
    with InstalledPackages(Environment(real_packages / "current")) as packages:
        yield packages


@pytest.fixture(scope="session")
def old_packages(real_packages):
    """Releases of 2023."""
    with InstalledPackages(Environment(real_packages / "old")) as packages:
        yield packages
