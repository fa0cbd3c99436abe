"""What Windows' shells and pipes leave to a program. It is done on every system alike."""

import os
import subprocess
import sys
from pathlib import Path

from python_docs_mcp_server.__main__ import main


def test_piped_output_is_utf_8_in_any_locale(home):
    Path("日本é.py").write_text("import os\nos.日本é", encoding="utf-8")
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    command = [sys.executable, "-m", "python_docs_mcp_server", "check", "."]
    done = subprocess.run(command, env=os.environ | legacy, capture_output=True)
    assert "os.日本é does not exist" in done.stdout.decode()


def test_check_expands_wildcards(home, capsys):
    Path("src[1]/deep").mkdir(parents=True)
    for name in ("a.py", "b.py", "c.txt", "deep/d.py"):
        Path("src[1]", name).write_text("import cgi")
    for pattern, says in [("*.py", "in 2 files"), ("**/?.py", "in 3 files"), ("*.pyi", "no file or folder")]:
        assert main(["check", str(Path("src[1]", pattern))]) == 1
        assert says in capsys.readouterr().err
