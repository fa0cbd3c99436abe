"""Reads the ledgers, which say what became of each note of the docs, and of each warning in a package."""

from pathlib import Path

from releases import PACKAGES
from rows import PYTHON

_SHARED_REASONS = {
    "data": "It depends on values or files that arrive at run time, and the calls look the same either way.",
    "state": "It depends on timing, threads, or what the program has done before.",
    "platform": "It depends on the operating system, the build or the locale.",
    "tool": "It concerns a command line, an interactive tool, auditing or packaging, and not code.",
    "text": "Only the wording, colour or layout of output differs.",
    "harmless": "Code that ran before runs as before, and nothing new can be written that fails earlier.",
    "heading": "It only introduces or points to other notes.",
    "unconfirmed": "Source text could show it, but no example can confirm it without a display or a network.",
}
PYTHON_REASONS = _SHARED_REASONS | {
    "table": "A name, keyword, signature or protocol came, went or was deprecated. The table has it.",
    "syntax": "It is a change of syntax, which the parser reports.",
    "bytecode": "It concerns bytecode, which no source text shows.",
    "same": "The last micro releases of all the known versions behave alike.",
}
PACKAGE_REASONS = _SHARED_REASONS | {
    "reader": "A name, keyword or signature went or was deprecated, and the package's source shows that.",
    "internal": "It concerns private code, C, or the machinery by which the package warns of other things.",
    "withdrawn": "A later release took it back.",
    "open": "Source text could show it, and it has no rule yet.",
}


def ledger_path(topic: str) -> Path:
    return Path(__file__).with_name("ledger.tsv") if topic == PYTHON else PACKAGES / f"{topic}.tsv"


def read_ledger(topic: str) -> dict[str, list[str]]:
    """For each note, the ids of its rules, or reasons. Empty if the package has no ledger."""
    path = ledger_path(topic)
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else ()
    return {note: verdict.split() for note, verdict in (line.split("\t") for line in lines)}
