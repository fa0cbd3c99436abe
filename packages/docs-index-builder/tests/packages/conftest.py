import base64
import hashlib
import textwrap

import pytest

from docs_index_builder import Environment, InstalledPackages, index_distribution


@pytest.fixture
def site(tmp_path):
    folder = tmp_path / "venv/lib/python3.13/site-packages"
    folder.mkdir(parents=True)
    return folder


@pytest.fixture
def write():
    def write(folder, files):
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).encode())

    return write


@pytest.fixture
def install(site, write):
    """Lays files out as an installer does."""

    def install(files, name="shop", version="1.0", metadata="", into=site):
        info = f"{name}-{version}.dist-info"
        files = {**files, f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n{metadata}".encode()}
        write(into, files)
        rows = []
        for file in files:
            data = (into / file).read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
            rows.append(f"{file},sha256={digest},{len(data)}\n")
        (into / info / "RECORD").write_text("".join(rows), encoding="utf-8")
        return into / info

    return install


@pytest.fixture
def environment(tmp_path, site):
    return lambda: Environment(tmp_path / "venv")


@pytest.fixture
def indexed(environment, tmp_path):
    """Indexes all that is installed."""
    opened = []

    def indexed():
        current = environment()
        for each in current.distributions():
            index_distribution(current, each, tmp_path / f"{each.key}.db")
        opened.append(InstalledPackages(current, lambda each: tmp_path / f"{each.key}.db"))
        return opened[-1]

    yield indexed
    for each in opened:
        each.close()


@pytest.fixture(params=["from source", "from an index"])
def packages(request, install, environment, indexed):
    """Installs `shop`, from the source of its `__init__.py` and other files. Both ways must agree."""

    def packages(source, files=None, **options):
        install({"shop/__init__.py": source, **(files or {})}, **options)
        return indexed() if request.param == "from an index" else InstalledPackages(environment())

    return packages
