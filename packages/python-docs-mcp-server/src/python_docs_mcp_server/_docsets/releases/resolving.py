"""Has uv choose versions. It reads only metadata: it installs nothing, builds nothing and runs no project.

uv takes only wheels that fit the Python and this machine. So each release that we have already, installed
or unpacked, is offered to it as a stand-in: a wheel for any Python, with nothing but its requirements.
"""

import json
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version
from uv import find_uv_bin

from docs_index_builder import Distribution
from pypi_meta import Indexes, UnavailableError
from python_docs_mcp_server._errors import UserError

_OLDEST_PYTHON_3 = 7
_TIMEOUT_SECONDS = 600
_MAX_EXPLANATION = 600
_PIN = re.compile(r"^([\w.-]+)==(\S+)", re.MULTILINE)
_LACKS_WHEELS = re.compile(r"no (?:usable )?wheels")
_UNREACHABLE = re.compile(r"Failed to fetch|error sending request")
_NETWORK_VARIABLES = ("UV_HTTP_", "UV_NATIVE_TLS", "UV_SYSTEM_CERTS", "UV_TLS_")
_OPTIONS = (
    *("--no-config", "--only-binary=:all:", "--no-python-downloads", "--python", sys.executable),
    *("--find-links=stand-ins", "--cache-dir=cache", "--output-file=pins.txt"),
    *("--no-header", "--no-annotate", "--quiet", "--color=never"),
)


class NoWheelsError(UserError):
    """Something that the releases need has no wheel for any Python that was tried."""


class Resolver:
    """Works in `folder`, which is empty and outside any project. With no `indexes`, it makes no request."""

    def __init__(self, folder: Path, indexes: Indexes | None) -> None:
        self._folder = folder
        self._indexes = indexes
        (folder / "stand-ins").mkdir()

    def offer(self, distribution: Distribution) -> None:
        with suppress(InvalidVersion):
            label = f"{distribution.key.replace('-', '_')}-{Version(distribution.version)}"
            required = [each for each in distribution.parsed_requirements if not each.url]
            extras = {name for each in required for name in re.findall(r'extra == "(.+?)"', str(each.marker))}
            fields = [
                "Metadata-Version: 2.1",
                f"Name: {distribution.key}",
                f"Version: {distribution.version}",
                *(f"Provides-Extra: {name}" for name in extras),
                *(f"Requires-Dist: {each}" for each in required),
            ]
            with zipfile.ZipFile(self._folder / "stand-ins" / f"{label}-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{label}.dist-info/METADATA", "\n".join(fields))

    def resolve(
        self, wanted: Sequence[Requirement], kept: Iterable[Distribution], python: str, *options: str
    ) -> dict[str, Version]:
        """The version of each wanted package and of all that they need, which stay as `kept` if they can."""
        preferences = "".join(f"{each.key}=={each.version}\n" for each in kept if _is_valid(each.version))
        variables = self._describe(wanted)
        explanations: list[str] = []
        # What an old release needs may have wheels only for the Pythons of its day.
        for minor in range(int(python.split(".")[1]), _OLDEST_PYTHON_3 - 1, -1):
            (self._folder / "pins.txt").write_text(preferences, "utf-8")
            command = [find_uv_bin(), "pip", "compile", "pyproject.toml", *_OPTIONS, *options]
            command += [
                f"--python-version=3.{minor}.99",
                *([] if self._indexes else ["--no-index", "--offline"]),
            ]
            done = subprocess.run(
                command, cwd=self._folder, env=variables, capture_output=True, timeout=_TIMEOUT_SECONDS
            )
            if done.returncode == 0:
                pins = _PIN.findall((self._folder / "pins.txt").read_text("utf-8"))
                return {name: Version(version) for name, version in pins}
            explanations.append(_explanation(done.stderr.decode(errors="replace")))
            if _UNREACHABLE.search(explanations[-1]):
                raise UnavailableError("The package index could not be reached.")
            if not _LACKS_WHEELS.search(explanations[-1]):
                break
        raise (NoWheelsError if _LACKS_WHEELS.search(explanations[0]) else UserError)(explanations[0])

    def _describe(self, wanted: Sequence[Requirement]) -> dict[str, str]:
        """Writes the project that uv resolves. Returns uv's variables, which alone hold the credentials."""
        # Others of the user's could allow builds, or add requirements and indexes.
        variables = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("UV_") or name.startswith(_NETWORK_VARIABLES)
        }
        variables.setdefault("UV_NATIVE_TLS", "1")  # Our own requests trust the system's certificates too.
        lines = ["[project]", 'name = "the-request"', 'version = "0"']
        lines += [f"dependencies = {json.dumps([str(each) for each in wanted])}", "[tool.uv.workspace]"]
        if indexes := self._indexes:
            listed = dict.fromkeys([indexes.default, *indexes.extra, *indexes.pinned.values()])
            names = {index: f"I{number}" for number, index in enumerate(listed)}
            variables["UV_DEFAULT_INDEX"] = f"{names[indexes.default]}={indexes.default.url}"
            variables["UV_INDEX"] = " ".join(f"{names[each]}={each.url}" for each in indexes.extra)
            lines += [
                "[tool.uv.sources]",
                *(f'"{key}".index = "{names[each]}"' for key, each in indexes.pinned.items()),
            ]
            for index in dict.fromkeys(indexes.pinned.values()):
                lines += [
                    "[[tool.uv.index]]",
                    f'name = "{names[index]}"',
                    f"url = {json.dumps(index.url)}",
                    "explicit = true",
                ]
            for index, name in names.items():
                parts = (f"UV_INDEX_{name}_USERNAME", f"UV_INDEX_{name}_PASSWORD")
                variables.update(zip(parts, index.credentials or (), strict=False))
        (self._folder / "pyproject.toml").write_text("\n".join(lines), "utf-8")
        return variables


def _is_valid(version: str) -> bool:
    with suppress(InvalidVersion):
        return bool(Version(version))
    return False


def _explanation(output: str) -> str:
    """uv's reasoning, without its drawing and its hints about options that we do not offer."""
    text = " ".join(re.sub(r"[×╰─▶│├]|^error:", " ", output.partition("hint:")[0]).split())
    text = re.sub(
        r"^No solution found when resolving dependencies:?(?: cause:)?", "The releases conflict.", text
    )
    text = re.sub(r" URL dependencies must be.*", " A URL is never fetched.", text)
    text = text.replace("the-request depends on", "you asked for")
    return re.sub(r"//[^/\s]*@", "//", text)[:_MAX_EXPLANATION]
