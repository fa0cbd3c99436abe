"""An install needs no compiler: what an installer picks on each system has a wheel."""

import subprocess
from pathlib import Path

import pytest
from uv import find_uv_bin

PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-apple-darwin",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


@pytest.mark.parametrize("python", ["3.11", "3.15"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_dependency_has_a_wheel(platform, python):
    def resolve(*options):
        command = [find_uv_bin(), "pip", "compile", "pyproject.toml", "--no-sources", "--no-header", *options]
        target = ["--python-platform", platform, "--python-version", python, "--no-python-downloads"]
        done = subprocess.run(
            [*command, *target], cwd=Path(__file__).parents[1], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    # Left to itself, an installer takes the newest release even if that has only source.
    assert resolve() == resolve("--only-binary", ":all:")
