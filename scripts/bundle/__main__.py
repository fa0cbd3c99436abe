"""Builds the MCPB bundle for Claude Desktop, and the `server.json` that lists it in the MCP registry.

The bundle holds the source of the four packages. The client's uv installs only their dependencies.
"""

import argparse
import hashlib
import json
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
BUNDLE = "python-docs.mcpb"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python scripts/bundle", description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "dist", help="the folder; default: dist")
    parser.add_argument(
        "--repository", metavar="OWNER/NAME", help="also write server.json, for a release there on GitHub"
    )
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    bundle = arguments.output / BUNDLE
    write_bundle(bundle)
    print(bundle)
    if arguments.repository:
        listing = arguments.output / "server.json"
        listing.write_text(registry_listing(bundle, arguments.repository), encoding="utf-8")
        print(listing)


def write_bundle(path: Path) -> None:
    workspace = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    packages = [ROOT / name for name in workspace["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as bundle:
        bundle.write(Path(__file__).with_name("manifest.json"), "manifest.json")
        bundle.write(ROOT / "LICENSE", "LICENSE")
        bundle.writestr("pyproject.toml", project_file(workspace, packages))
        for package in packages:
            for file in sorted(package.rglob("*")):
                if file.is_file() and "__pycache__" not in file.parts:
                    bundle.write(file, Path("src", file.relative_to(package.parent)))


def project_file(workspace: dict, packages: list[Path]) -> str:
    """The root's `pyproject.toml` without the workspace and the development tools, which uv would install."""
    project = workspace["project"]
    tables = {
        "project": {key: project[key] for key in ("name", "version", "requires-python", "dependencies")},
        "project.scripts": project["scripts"],
        "build-system": workspace["build-system"],
        "tool.hatch.build.targets.wheel": {"packages": [f"src/{package.name}" for package in packages]},
    }
    # Strings and lists of strings are spelled alike in JSON and TOML.
    return "\n".join(
        f"[{name}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        for name, table in tables.items()
    )


def registry_listing(bundle: Path, repository: str) -> str:
    """The checked-in `server.json` names no package: only a release has an address and a hash."""
    listing = json.loads((ROOT / "server.json").read_text(encoding="utf-8"))
    address = f"https://github.com/{repository}"
    package = {
        "registryType": "mcpb",
        "identifier": f"{address}/releases/download/v{listing['version']}/{BUNDLE}",
        "fileSha256": hashlib.sha256(bundle.read_bytes()).hexdigest(),
        "transport": {"type": "stdio"},
    }
    listing |= {
        "name": listing["name"].replace("OWNER", repository.partition("/")[0]),
        "repository": {"url": address, "source": "github"},
        "packages": [package],
    }
    return json.dumps(listing, indent=2) + "\n"


if __name__ == "__main__":
    main()
