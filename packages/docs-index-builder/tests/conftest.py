import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(scope="session")
def sphinx_html(tmp_path_factory):
    """Runs Sphinx on pages given as {slug: reStructuredText}, and returns the folder of HTML."""

    def build(pages, *, project="Widgets", release="1.0.0", conf="", builder="html"):
        root = tmp_path_factory.mktemp("sphinx")
        version = ".".join(release.split(".")[:2])
        files = {f"{slug}.rst": text for slug, text in ({"index": "Home\n====\n"} | pages).items()}
        files["conf.py"] = f"{project = }\n{version = }\n{release = }\n{textwrap.dedent(conf)}"
        for name, text in files.items():
            (root / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "source" / name).write_text(textwrap.dedent(text), "utf-8")
        command = [sys.executable, "-m", "sphinx", "-Q", "-b", builder, root / "source", root / "html"]
        subprocess.run(command, check=True)
        return root / "html"

    return build
