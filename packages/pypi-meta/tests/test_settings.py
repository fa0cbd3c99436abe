"""Which index is meant, and where a project takes its packages from. No request is made."""

import os
import sys

import pytest
from packageurl.contrib.purl2url import get_repo_url

import pypi_meta
from pypi_meta import Index, configured_indexes, project_origins

PYPI = f"{get_repo_url('pkg:pypi/pip').partition('/project')[0]}/simple"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="pip's folders differ by platform")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8-sig", newline="\r\n")


def hosts(*indexes):
    return [index.origin.host.removesuffix(".test") for index in indexes]


@linux_only
def test_each_setting_overrides_those_below_it(home, tmp_path, monkeypatch):
    def default():
        return hosts(configured_indexes(project=tmp_path).default)[0]

    for folder, name, text in [
        (home, "system/pip/pip.conf", "[global]\nindex-url = https://{}.test"),
        (home, ".pip/pip.conf", "[global]\nindex_url: https://{}.test"),
        (home, ".config/pip/pip.conf", "[install]\nIndex-URL = https://{}.test/%41"),
        (home, "system/uv/uv.toml", "index-url = 'https://{}.test'"),
        (home, ".config/uv/uv.toml", "[[index]]\nurl = 'https://{}.test'\ndefault = true"),
        (tmp_path, "requirements.txt", "# -i https://no.test\n--index-url=https://{}.test\nidna"),
        (tmp_path, "Pipfile", "[[source]]\nurl = 'https://{}.test'"),
        (tmp_path, "pyproject.toml", "[tool.uv.pip]\nindex-url = 'https://{}.test'"),
        (tmp_path, "uv.toml", "index-url = 'https://{}.test'"),
    ]:
        label = "".join(filter(str.isalpha, name.lower()))
        write(folder, {name: text.format(label)})
        assert default() == label
    for variable in ("PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"):
        monkeypatch.setenv(variable, f"https://{variable.lower()}.test")
        assert default() == variable.lower()
    assert hosts(configured_indexes("https://given.test", project=tmp_path).default) == ["given"]


def test_a_project_counts_only_when_it_is_given(tmp_path, monkeypatch):
    write(tmp_path, {"uv.toml": "index-url = 'https://project.test'"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    assert configured_indexes().default.url == f"{PYPI}/"
    assert configured_indexes().is_pypi
    assert not configured_indexes(project=tmp_path).is_pypi


def test_files_that_variables_choose(home, monkeypatch):
    write(home, {"a.conf": "[global]\nextra-index-url =\n https://a.test\n https://b.test file:///wheels"})
    write(home, {"c.toml": "extra-index-url = ['https://c.test']", ".config/uv/uv.toml": "no-index = true"})
    monkeypatch.setenv("PIP_CONFIG_FILE", str(home / "a.conf"))
    monkeypatch.setenv("UV_CONFIG_FILE", str(home / "c.toml"))
    assert hosts(*configured_indexes().extra) == ["c", "a", "b"]
    assert configured_indexes("https://given.test").extra == ()


def test_credentials(home, monkeypatch):
    (home / "netrc").write_text("machine c.test login n password p\ndefault login any password where")
    monkeypatch.setenv("NETRC", str(home / "netrc"))
    monkeypatch.setenv(
        "UV_INDEX", "https://u:p%2F@a.test my-corp=https://b.test https://c.test https://d.test"
    )
    monkeypatch.setenv("UV_INDEX_MY_CORP_PASSWORD", "token")
    extra = configured_indexes().extra[:4]
    assert [each.credentials for each in extra] == [("u", "p/"), ("", "token"), ("n", "p"), None]
    assert repr(extra[0]) == "Index(url='https://a.test/')"


@pytest.mark.parametrize(
    "text",
    [
        "index-url = https://u:secret@a.test",
        "[global]\nindex-url = ftp://u:secret@a.test",
        "[global]\nno-index=yes",
    ],
)
def test_a_bad_setting_is_an_error_that_shows_no_password(home, monkeypatch, text):
    write(home, {"pip.conf": text})
    monkeypatch.setenv("PIP_CONFIG_FILE", str(home / "pip.conf"))
    with pytest.raises(pypi_meta.InvalidSettingError) as raised:
        configured_indexes()
    assert "secret" not in str(raised.value)


PYPROJECT = """
[project]
authors = [{email = "idna@example.com"}]
dependencies = ["Direct[x] @ git+https://forge.test/a", "idna"]
[tool.uv.sources]
Torch = [{index = "gpu"}]
mine = {workspace = true}
[[tool.uv.index]]
name = "gpu"
url = "https://gpu.test"
explicit = true
"""


def test_packages_that_a_project_takes_from_elsewhere(tmp_path):
    write(tmp_path, {"pyproject.toml": PYPROJECT, "requirements/dev.txt": "-e git+https://a.test/b#egg=egg"})
    origins = project_origins(tmp_path)
    names = ["direct", "torch", "mine", "egg", "idna"]
    assert [name for name in names if not origins.is_from_elsewhere(name)] == ["idna"]
    assert not origins.is_from_elsewhere("torch", Index.at("https://gpu.test/simple"))
    assert not origins.is_from_pypi("idna")
    indexes = configured_indexes("https://given.test", project=tmp_path)
    assert (hosts(*indexes.asked_for("torch")), hosts(*indexes.asked_for("idna"))) == (["gpu"], ["given"])


@pytest.mark.parametrize(
    ("name", "public", "private"),
    [
        ("uv.lock", "[[package]]\nsource = {{registry = '{}'}}", "[[package]]\nsource = {editable = '.'}"),
        ("pylock.toml", "[[packages]]\nindex = '{}'", "[[packages]]\nindex = 'https://corp.test'"),
        ("poetry.lock", "[[package]]", "[[package]]\nsource = {type = 'legacy', url = 'https://corp.test'}"),
    ],
)
def test_a_lock_file_settles_where_a_package_is_from(tmp_path, name, public, private):
    lock = f"{public.format(PYPI)}\nname = 'Public'\n{private}\nname = 'private'"
    write(tmp_path, {name: lock, "requirements.txt": "--extra-index-url https://corp.test"})
    origins = project_origins(tmp_path)
    answers = [
        (origins.is_from_pypi(each), origins.is_from_elsewhere(each)) for each in ("public", "private", "x")
    ]
    assert answers == [(True, False), (False, True), (False, True)]


def test_an_address_that_is_no_text_is_a_bad_setting(home, tmp_path):
    write(tmp_path, {"Pipfile": "[[source]]\nurl = 5"})
    with pytest.raises(pypi_meta.InvalidSettingError, match="must be an http"):
        configured_indexes(project=tmp_path)
