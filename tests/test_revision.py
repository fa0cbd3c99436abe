import subprocess
import sys
from pathlib import Path


def test_the_revision_was_raised_after_the_last_change_to_what_derives_an_index():
    script = Path(__file__).parents[1] / "scripts" / "raise_revision.py"
    result = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")
