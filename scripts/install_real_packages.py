"""Install the pinned packages that `tests/packages` reads, unless the folder holds them already.

    python scripts/install_real_packages.py FOLDER

Each file in `tests/packages/pins` becomes a folder of packages under FOLDER. The tests only read their
files, so the wheels may be for another Python than this one.
"""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

PINS = Path(__file__).resolve().parents[1] / "tests/packages/pins"
# Each set of pins, with a Python that all its releases have wheels for.
PYTHONS = {"current": "3.13", "old": "3.11"}


def install(pins: Path, python: str, target: Path) -> None:
    installed = target / "pins.txt"
    if installed.exists() and installed.read_bytes() == pins.read_bytes():
        return
    print(f"Installing {pins.name} into {target}", flush=True)
    if target.exists():
        shutil.rmtree(target)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    wheels = ["--only-binary=:all:", f"--python-version={python}"]
    subprocess.run([*pip, *wheels, f"--target={target}", f"--requirement={pins}"], check=True)
    shutil.copyfile(pins, installed)


def main() -> None:
    parser = argparse.ArgumentParser(description="Install the pinned packages that tests/packages reads.")
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, python in PYTHONS.items():
        install(PINS / f"{name}.txt", python, folder / name)


if __name__ == "__main__":
    main()
