"""Real apt against a small signed repository. APT_CONFIG stands in for the machine's /etc/apt."""

import gzip
import hashlib
import os
import shutil
import subprocess
import tempfile
import textwrap
from pathlib import Path

import httpx
import pytest

from docs_index_builder._errors import SourceError
from docs_index_builder._fetch.archive import unpack
from docs_index_builder._providers.cpython.sources.prebuilt import PrebuiltDocs

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ["apt-get", "dpkg-deb", "gpg", "gpgconf"])), reason="needs apt and gpg"
)

# The machine knows the first key only. It has no suite called testing, nor one with its own code name.
SUITES = {
    "oldstable": ("known", ["3.11.2-6"]),
    "stable": ("known", ["3.11.9-1", "3.13.5-2"]),
    "unstable": ("unknown", ["3.13.18-1", "3.14.1-1"]),
}


def output(*command, stdin=None):
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def gpg():
    # Not under pytest's folder, whose path can be too long for the agent's socket.
    with tempfile.TemporaryDirectory() as home:

        def run(*arguments, stdin=None):
            return output("gpg", "--homedir", home, "--batch", *arguments, stdin=stdin)

        try:
            for key in ("known", "unknown"):
                run("--passphrase", "", "--quick-generate-key", key, "ed25519", "sign", "never")
            yield run
        finally:
            output("gpgconf", "--homedir", home, "--kill", "gpg-agent")


@pytest.fixture(scope="module")
def repository(gpg, tmp_path_factory, write_files, docs_files):
    """The mirror's files, by URL path."""
    architecture = output("dpkg", "--print-architecture").decode().strip()
    files = {}

    def add_package(release):
        version = release.rpartition(".")[0]
        control = f"Package: python{version}-doc\nVersion: {release}\nArchitecture: all\nDescription: docs\n"
        html = f"usr/share/doc/python{version}/html/"
        extras = {"DEBIAN/control": control, f"{html}changelog.html.gz": gzip.compress(release.encode())}
        tree = write_files(tmp_path_factory.mktemp("package"), docs_files(version, html) | extras)
        (tree / "DEBIAN").chmod(0o755)
        (tree / html / "jquery.js").symlink_to("../../../javascript/jquery.js")
        (tree / f"usr/share/doc/python{version}-doc").mkdir()
        (tree / f"usr/share/doc/python{version}-doc/html").symlink_to(f"../python{version}/html")
        output("dpkg-deb", "--build", "-Zgzip", tree, f"{tree}.deb")
        deb = files[f"/debian/pool/{release}.deb"] = Path(f"{tree}.deb").read_bytes()
        digest = hashlib.sha256(deb).hexdigest()
        return f"{control}Filename: pool/{release}.deb\nSize: {len(deb)}\nSHA256: {digest}\n"

    for suite, (key, releases) in SUITES.items():
        name = f"main/binary-{architecture}/Packages"
        listing = files[f"/debian/dists/{suite}/{name}"] = "\n".join(map(add_package, releases)).encode()
        release = (
            f"Suite: {suite}\nDate: Mon, 01 Jan 2024 00:00:00 UTC\nArchitectures: {architecture}\n"
            f"Components: main\nSHA256:\n {hashlib.sha256(listing).hexdigest()} {len(listing)} {name}\n"
        )
        files[f"/debian/dists/{suite}/InRelease"] = gpg(
            "-u", f"={key}", "--clearsign", stdin=release.encode()
        )
    return files


@pytest.fixture
def machine(tmp_path, server, repository, gpg, write_files, monkeypatch):
    """The root of a machine with hooks, pins and lax settings, none of which may take effect."""
    root = tmp_path / "machine"
    server.routes |= repository
    hooks = (
        "APT::Update::Pre-Invoke",
        "APT::Update::Post-Invoke",
        "Binary::apt-get::APT::Update::Pre-Invoke",
    )
    lax = (
        'Acquire::AllowInsecureRepositories "true";\nAPT::Get::AllowUnauthenticated "true";\n'
        'APT::Default-Release "bookworm";\n'
    )
    uri = server.url.replace("://", "://me:secret@")
    files = {
        "apt.conf": f'Dir "{root}/";\n',
        "etc/apt/apt.conf.d/50local": lax
        + "".join(f'{hook} {{"touch {root}/hooked";}};\n' for hook in hooks),
        "etc/apt/preferences": "Package: *\nPin: release a=*\nPin-Priority: -1\n",
        "etc/apt/trusted.gpg.d/known.gpg": gpg("--export", "=known"),
        "etc/apt/sources.list": f"deb {uri}/debian bookworm main\n",
    }
    monkeypatch.setenv("APT_CONFIG", str(write_files(root, files) / "apt.conf"))
    return root


@pytest.fixture
def docs(machine, scratch):
    no_archives = httpx.MockTransport(lambda _: httpx.Response(404))
    return PrebuiltDocs(scratch, lambda _: None, transport=no_archives, installed_folders=lambda _: [])


def test_one_update_serves_every_version_and_leaves_the_machine_alone(docs, machine, server, scratch, capfd):
    before = sorted(machine.rglob("*"))
    sources = list(map(docs.obtain, ["3.11", "3.13"]))
    assert [source.origin for source in sources] == [
        "python3.11-doc 3.11.9-1 from the apt mirror (Debian stable)",
        "python3.13-doc 3.13.5-2 from the apt mirror (Debian stable)",
    ]
    assert (
        gzip.decompress((unpack(sources[1].path, scratch) / "changelog.html.gz").read_bytes()) == b"3.13.5-2"
    )
    assert server.requests.count("/debian/dists/stable/InRelease") == 1
    assert sorted(machine.rglob("*")) == before
    assert capfd.readouterr() == ("", "")


def test_a_suite_that_cannot_be_verified_gives_nothing_and_is_named(docs, server):
    with pytest.raises(SourceError, match=r"apt mirror: no suite has python3.14-doc .*unstable: ") as caught:
        docs.obtain("3.14")
    assert "secret" not in str(caught.value)
    assert not any("/pool/" in path for path in server.requests)


def test_a_key_given_in_a_deb822_source_is_used(docs, machine, server, gpg, write_files):
    key = gpg("--armor", "--export", "=unknown").decode().replace("\n\n", "\n.\n")
    stanza = f"Types: deb\nURIs: {server.url}/debian\nSuites: sid\nComponents: main\nSigned-By:\n"
    write_files(
        machine / "etc/apt",
        {"sources.list": "", "sources.list.d/debian.sources": stanza + textwrap.indent(key, " ")},
    )
    assert docs.obtain("3.14").origin == "python3.14-doc 3.14.1-1 from the apt mirror (Debian unstable)"


def test_a_missing_or_altered_package_gives_way_to_an_older_one(docs, server):
    del server.routes["/debian/pool/3.11.9-1.deb"]
    assert docs.obtain("3.11").origin == "python3.11-doc 3.11.2-6 from the apt mirror (Debian oldstable)"

    server.routes["/debian/pool/3.13.5-2.deb"] = server.routes["/debian/pool/3.13.5-2.deb"][::-1]
    with pytest.raises(SourceError, match=r"Could not download python3.13-doc.*Hash Sum mismatch") as caught:
        docs.obtain("3.13")
    assert "secret" not in str(caught.value)


def test_a_machine_with_no_mirror_says_so(docs, machine):
    (machine / "etc/apt/sources.list").unlink()
    with pytest.raises(SourceError, match="apt mirror: apt's sources name no Debian or Ubuntu mirror"):
        docs.obtain("3.13")


def test_a_machine_without_apt_says_so(docs, monkeypatch):
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(SourceError, match="apt mirror: this machine has no apt"):
        docs.obtain("3.13")


def test_offline_leaves_the_mirror_alone(docs, server, monkeypatch):
    monkeypatch.setenv("PYTHON_DOCS_OFFLINE", "1")
    with pytest.raises(SourceError, match="apt mirror: PYTHON_DOCS_OFFLINE"):
        docs.obtain("3.13")
    assert server.requests == []
