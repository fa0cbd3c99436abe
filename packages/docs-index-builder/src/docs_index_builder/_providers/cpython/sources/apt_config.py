"""Find the distribution's own mirror among apt's sources (sources.list(5)), and the suites to ask it for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

# Each suite holds one or two Pythons, so several are read. Debian's names move with its releases.
# Ubuntu's do not: these are its long-term releases from 22.04 (Python 3.10), and 25.10 (Python 3.13).
_DEBIAN_SUITES = ("oldstable", "stable", "testing", "unstable")
_UBUNTU_SUITES = ("jammy", "noble", "questing", "resolute")

_DISTRIBUTION_FILES = ("sources.list", "debian.sources", "ubuntu.sources")
_DISTRIBUTION_KEYRING = re.compile(r"(debian|ubuntu)-archive-keyring")
_DISTRIBUTION_URI = re.compile(r"://[^/]+/(debian|ubuntu|ubuntu-ports)/?$")
_ONE_LINE = re.compile(
    r"deb\s+(?:\[(?P<options>[^\]]*)\]\s*)?(?P<uri>\S+)\s+(?P<suite>\S+)(?P<components>.*)"
)
_FIELD = re.compile(r"^([\w-]+):(.*(?:\n[ \t].*)*)", re.MULTILINE)


@dataclass(frozen=True)
class Entry:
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


def read_entries(main_list: Path, parts: Path) -> list[Entry]:
    entries: list[Entry] = []
    for path in (main_list, *sorted(parts.glob("*.list")), *sorted(parts.glob("*.sources"))):
        try:
            text = path.read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue  # Absent, or readable by root alone because it holds a password.
        entries += (_deb822_entries if path.suffix == ".sources" else _one_line_entries)(path.name, text)
    return entries


def find_mirror(entries: Sequence[Entry], architecture: str) -> Entry | None:
    """Vendors' repositories also say "stable main", so the entry with most signs of a distribution wins."""
    suites = {(entry.uri.rstrip("/"), entry.suite) for entry in entries}

    def signs(entry: Entry) -> int:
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


def sources_for(mirror: Entry, architecture: str) -> str:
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


def _one_line_entries(file_name: str, text: str) -> Iterator[Entry]:
    for line in text.splitlines():
        if match := _ONE_LINE.match(line.partition("#")[0].strip()):
            options = dict(re.findall(r"(\S+?)=(\S+)", match["options"] or ""))
            yield Entry(
                file_name,
                match["uri"],
                match["suite"],
                tuple(match["components"].split()),
                tuple(options.get("arch", "").replace(",", " ").split()),
                options.get("signed-by", "").replace(",", " "),
            )


def _deb822_entries(file_name: str, text: str) -> Iterator[Entry]:
    uncommented = "\n".join(line.rstrip() for line in text.splitlines() if not line.startswith("#"))
    for stanza in uncommented.split("\n\n"):
        # A value that starts on the next line (a key given in full) keeps its line break.
        fields = {name.lower(): value.strip(" \t") for name, value in _FIELD.findall(stanza)}
        words = {name: tuple(value.split()) for name, value in fields.items()}
        if "deb" not in words.get("types", ()) or fields.get("enabled", "").lower() in ("no", "false"):
            continue
        for uri in words.get("uris", ()):
            for suite in words.get("suites", ()):
                yield Entry(
                    file_name,
                    uri,
                    suite,
                    words.get("components", ()),
                    words.get("architectures", ()),
                    fields.get("signed-by", ""),
                )
