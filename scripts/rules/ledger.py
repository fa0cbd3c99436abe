"""Reads the ledger, which says what became of each note of the docs."""

from pathlib import Path

LEDGER = Path(__file__).with_name("ledger.tsv")

REASONS = {
    "table": "A name, keyword, signature or protocol came, went or was deprecated. The table has it.",
    "syntax": "It is a change of syntax, which the parser reports.",
    "data": "It depends on values or files that arrive at run time, and the calls look the same either way.",
    "state": "It depends on timing, threads, or what the program has done before.",
    "platform": "It depends on the operating system, the build or the locale.",
    "bytecode": "It concerns bytecode, which no source text shows.",
    "tool": "It concerns a command line, an interactive tool, auditing or packaging, and not code.",
    "text": "Only the wording, colour or layout of output differs.",
    "harmless": "Code that ran before runs as before, and nothing new can be written that fails earlier.",
    "same": "The last micro releases of all the known versions behave alike.",
    "heading": "It only introduces or points to other notes.",
    "unconfirmed": "Source text could show it, but no example can confirm it without a display or a network.",
}


def read_ledger() -> dict[str, list[str]]:
    """For each note, the ids of its rules, or one of `REASONS`."""
    lines = (line.split("\t") for line in LEDGER.read_text(encoding="utf-8").splitlines())
    return {note: verdict.split() for note, verdict in lines}
