"""Find the distribution's own mirror among apt's sources (sources.list(5)), and the suites to ask it for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

# Each suite holds one or two Pythons, so several are read. Debian's names move with its releases.
# Ubuntu's do not: these are its long-term releases from 22.04 (Python 3.10), and 25.10 (Python 3.13).
_DEBIAN_SUITES = ("oldstable", "stable", "testing", "unstable")
_UBUNTU_SUITES = ("jammy", "noble", "questing", "resolute")

_DISTRIBUTION_FILES = ("sources.list", "debian.sources", "ubuntu.sources")
_DISTRIBUTION_KEYRING = re.compile(r"(debian|ubuntu)-archive-keyring")
_DISTRIBUTION_URI = re.compile(r"://[^/]+/(debian|ubuntu|ubuntu-ports)/?$")
_ONE_LINE = re.compile(
    r"deb\s+(?:\[(?P<options>[^\]]*)\]\s*)?(?P<uris>\S+)\s+(?P<suites>\S+)(?P<components>.*)"
)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)


@dataclass(frozen=True)
class AptSource:
    """One suite at one address. `uri` may hold a password, so it stays out of messages."""

    file_name: str
    uri: str
    suite: str
    components: tuple[str, ...]
    architectures: tuple[str, ...]
    signed_by: str

    @property
    def distribution(self) -> str:
        is_ubuntu = (
            "ubuntu" in f"{self.file_name} {self.signed_by} {self.uri}"
            or "universe" in self.components
            or self.suite in _UBUNTU_SUITES
        )
        return "Ubuntu" if is_ubuntu else "Debian"


def read_entries(main_list: Path, parts: Path) -> list[AptSource]:
    entries: list[AptSource] = []
    for path in (main_list, *sorted(parts.glob("*.list")), *sorted(parts.glob("*.sources"))):
        try:
            text = path.read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue  # Absent, or readable by root alone because it holds a password.
        for fields in (_deb822_stanzas if path.suffix == ".sources" else _one_line_stanzas)(text):
            entries += _entries(path.name, fields)
    return entries


def find_mirror(entries: Sequence[AptSource], architecture: str) -> AptSource | None:
    """Vendors' repositories also say "stable main", so the entry with most signs of a distribution wins."""
    suites = {(entry.uri.rstrip("/"), entry.suite) for entry in entries}

    def signs(entry: AptSource) -> int:
        return sum(
            (
                entry.file_name in _DISTRIBUTION_FILES,
                bool(_DISTRIBUTION_KEYRING.search(entry.signed_by)),
                bool(_DISTRIBUTION_URI.search(entry.uri)),
                (entry.uri.rstrip("/"), f"{entry.suite}-updates") in suites,
            )
        )

    candidates = [
        entry
        for entry in entries
        if "main" in entry.components
        and entry.suite.isalpha()  # Not bookworm-security or the like, which may be on another host.
        and not entry.uri.startswith("cdrom:")
        and architecture in (entry.architectures or (architecture,))
        and signs(entry)
    ]
    return max(candidates, key=signs, default=None)


def sources_for(mirror: AptSource, architecture: str) -> str:
    """A deb822 source for the mirror's package lists. It keeps the entry's keys, and never `trusted`."""
    # The machine's own suite comes too: a private mirror may have no other, and its keys are surely known.
    if mirror.distribution == "Ubuntu":
        suites = [name + pocket for name in (mirror.suite, *_UBUNTU_SUITES) for pocket in ("", "-updates")]
    else:
        suites = [mirror.suite, *_DEBIAN_SUITES]
    fields = {
        "Types": "deb",
        "URIs": mirror.uri,
        "Suites": " ".join(dict.fromkeys(suites)),
        "Components": "main",
        "Architectures": architecture,
        "Targets": "Packages",
        "Signed-By": mirror.signed_by,
    }
    return "".join(f"{name}: {value}\n" for name, value in fields.items() if value)


def _one_line_stanzas(text: str) -> Iterator[dict[str, str]]:
    """Each line, with the fields that it would have in the deb822 form."""
    for line in text.splitlines():
        if match := _ONE_LINE.match(line.partition("#")[0].strip()):
            listed = re.findall(r"(\S+?)=(\S+)", match["options"] or "")
            options = {name: value.replace(",", " ") for name, value in listed}
            yield {**options, **match.groupdict(), "architectures": options.get("arch", "")}


def _deb822_stanzas(text: str) -> Iterator[dict[str, str]]:
    uncommented = "\n".join(line.rstrip() for line in text.splitlines() if not line.startswith("#"))
    for stanza in uncommented.split("\n\n"):
        # A value that starts on the next line (a key given in full) keeps its line break.
        fields = {name.lower(): value.strip(" \t") for name, value in _FIELD.findall(stanza)}
        is_enabled = fields.get("enabled", "").lower() not in ("no", "false")
        if is_enabled and "deb" in fields.get("types", "").split():
            yield fields


def _entries(file_name: str, fields: dict[str, str]) -> Iterator[AptSource]:
    uris, suites, components, architectures = (
        tuple(fields.get(name, "").split()) for name in ("uris", "suites", "components", "architectures")
    )
    for uri, suite in product(uris, suites):
        yield AptSource(file_name, uri, suite, components, architectures, fields.get("signed-by", ""))
