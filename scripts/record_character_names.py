"""Records which names for `\\N{...}` each Python has that the one before it lacks.

python scripts/record_character_names.py PYTHON...    # 3.10 to 3.15, oldest first
"""

import subprocess
import sys
from pathlib import Path

TABLE = Path(__file__).parents[1] / "packages/docs-index-core/src/docs_index_core/_syntax/character_names.txt"
# Names that only spell out their code point run into the tens of thousands, and nobody writes them.
LIST_NAMES = """
import sys, unicodedata
print("%d.%d" % sys.version_info[:2])
for code in range(sys.maxunicode + 1):
    name = unicodedata.name(chr(code), "")
    if name and not name.endswith("-%04X" % code):
        print(name)
"""


def main(interpreters: list[str]) -> None:
    known: set[str] = set()
    lines: list[str] = []
    for python in interpreters:
        version, *names = subprocess.check_output(
            [python, "-I", "-S", "-c", LIST_NAMES], text=True
        ).splitlines()
        if known and (added := [name for name in names if name not in known]):
            lines += [f"# {version}", *added]
        known.update(names)
    TABLE.write_text("\n".join([*lines, ""]), encoding="ascii")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
