"""Records which interpreters compile each program of the checker's syntax cases.

python scripts/record_syntax.py PYTHON...    # 3.10 to 3.15, oldest first
"""

import json
import subprocess
import sys
from pathlib import Path

CASES = Path(__file__).parents[1] / "packages/python-docs-mcp-server/tests/syntax_cases.txt"
COMPILE_EACH = """
import json, sys
for code in json.load(sys.stdin):
    try:
        compile(code, "", "exec")
        print(end="+")
    except SyntaxError:
        print(end="-")
"""


def main(interpreters: list[str]) -> None:
    lines = CASES.read_text(encoding="utf-8").splitlines()
    comments = [line for line in lines if line.startswith("#")]
    programs = [line.partition(" ")[2] for line in lines if not line.startswith("#")]
    given = json.dumps([program.replace("⏎", "\n") for program in programs])
    columns = [
        subprocess.check_output(
            [python, "-I", "-S", "-W", "ignore", "-c", COMPILE_EACH], input=given, text=True
        )
        for python in interpreters
    ]
    rows = [f"{''.join(verdicts)} {program}" for program, *verdicts in zip(programs, *columns, strict=True)]
    CASES.write_text("\n".join([*comments, *rows, ""]), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1:] or sys.exit(__doc__))
