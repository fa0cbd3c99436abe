"""Makes the projects in which packages are measured."""

import shutil
from pathlib import Path

from docs_index_builder import Environment

_SITE = ".venv/lib/python3.13/site-packages"


def new_project(folder: Path) -> Path:
    (folder / _SITE).mkdir(parents=True)
    (folder / ".venv/pyvenv.cfg").write_text("version = 3.13.0\n")
    return folder


def install(project: Path, name: str, version: str) -> None:
    """Installs or upgrades a package of twenty functions, whose docstrings give its version."""
    site = project / _SITE
    for old in site.glob(f"{name}-*.dist-info"):
        shutil.rmtree(old)
    source = "".join(
        f'def step{n}(item):\n    """Polish the widget, as of {version}."""\n' for n in range(20)
    )
    info = f"{name}-{version}.dist-info"
    files = {f"{name}.py": source, f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n"}
    files[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in files)
    (site / info).mkdir()
    for path, text in files.items():
        (site / path).write_text(text)


def crowded(project: Path, folder: Path, size: int) -> Path:
    """A copy of the project whose environment is filled up to `size` packages with made-up ones."""
    real = Environment(project / ".venv")
    shutil.copytree(real.site_folders[0], new_project(folder) / _SITE, dirs_exist_ok=True)
    shutil.copy(project / "pyproject.toml", folder)
    for number in range(size - len(real.distributions())):
        install(folder, f"filler{number}", "1.0")
    return folder
