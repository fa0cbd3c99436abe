import pytest

from docs_index_builder._providers.cpython.sources.apt_config import find_mirror, read_entries, sources_for

VENDOR = {"parts/browser.list": "deb [signed-by=/keys/vendor.gpg] https://vendor.invalid/deb stable main"}


@pytest.fixture
def mirror_in(tmp_path, write_files):
    def find(files):
        write_files(tmp_path, files)
        return find_mirror(read_entries(tmp_path / "sources.list", tmp_path / "parts"), "amd64")

    return find


@pytest.mark.parametrize(
    ("name", "text", "uri", "distribution"),
    [
        (
            "sources.list",
            "deb cdrom:[Debian 12]/ bookworm main\n"
            "# deb http://old.invalid/debian bookworm main\n"
            "deb-src http://source.invalid/debian bookworm main\n"
            "deb http://security.invalid/debian bookworm-security main\n"
            "  deb [ arch=i386,amd64 ]\thttp://m.invalid/debian/ bookworm contrib main # ours\n",
            "http://m.invalid/debian/",
            "Debian",
        ),
        (
            "parts/debian.sources",
            "Types: deb\r\nURIs: http://off.invalid/debian\r\nSuites: trixie\r\nComponents: main\r\n"
            "Enabled: no\r\n\r\ntypes: deb-src deb\r\n# A comment\r\nuris:\r\n mirror+file:/mirrors.list\r\n"
            "suites: trixie-updates trixie\r\ncomponents: main\r\n",
            "mirror+file:/mirrors.list",
            "Debian",
        ),
        (
            "parts/ubuntu.sources",
            "Types: deb\nURIs: http://ports.invalid/ubuntu-ports\nSuites: noble\nComponents: main\n"
            "Architectures: arm64\n\n"
            "Types: deb\nURIs: http://m.invalid/os\nSuites: noble noble-updates\nComponents: main universe\n",
            "http://m.invalid/os",
            "Ubuntu",
        ),
        (
            "parts/derivative.list",
            "deb http://derivative.invalid wilma main\n"
            "deb http://ppa.invalid/someone/ppa/ubuntu noble main\n"
            "deb http://m.invalid/ubuntu noble main\ndeb http://m.invalid/ubuntu noble-updates main\n",
            "http://m.invalid/ubuntu",
            "Ubuntu",
        ),
        (
            "parts/work.list",
            "deb [signed-by=/keys/debian-archive-keyring.gpg] https://me:pw@m.invalid/proxy sid main",
            "https://me:pw@m.invalid/proxy",
            "Debian",
        ),
    ],
)
def test_the_distributions_mirror_is_picked(name, text, uri, distribution, mirror_in):
    mirror = mirror_in(VENDOR | {name: text})
    assert (mirror.uri, mirror.distribution) == (uri, distribution)


def test_vendors_and_disabled_files_are_no_mirror(mirror_in):
    disabled = {"parts/debian.list.save": "deb http://m.invalid/debian stable main"}
    assert mirror_in(VENDOR | disabled | {"sources.list": b"deb\n\xff["}) is None


@pytest.mark.parametrize(
    ("suite", "suites"),
    [
        ("stable", "stable oldstable testing unstable"),
        ("bookworm", "bookworm oldstable stable testing unstable"),
        (
            "noble",
            "noble noble-updates jammy jammy-updates questing questing-updates resolute resolute-updates",
        ),
    ],
)
def test_our_source_keeps_the_keys_and_drops_blind_trust(suite, suites, mirror_in):
    mirror = mirror_in(
        {"sources.list": f"deb [trusted=yes signed-by=/a.gpg,/b.gpg] http://m.invalid {suite} main"}
    )
    assert sources_for(mirror, "amd64").splitlines() == [
        "Types: deb",
        "URIs: http://m.invalid",
        f"Suites: {suites}",
        "Components: main",
        "Architectures: amd64",
        "Targets: Packages",
        "Signed-By: /a.gpg /b.gpg",
    ]
