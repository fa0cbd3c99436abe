"""whatsnew_for_version, for a package."""

import re
from contextlib import closing

import pytest

from python_docs_mcp_server.__main__ import main
from python_docs_mcp_server._client import Client, Waiter
from python_docs_mcp_server._errors import UserError
from python_docs_mcp_server._mcp.tools import TOOLS
from python_docs_mcp_server._service import Service

CHANGELOG = f"""
# Changelog

## 2.10.0

{"A long story. " * 2000}The end.

## 2.1.0

Released in May

- Added vouchers.
- Removed the `till`.

  Use a `drawer`.
- Fixed rounding.

## 2.0.1

**Bug fixes**

- Removed a leak.

## 2.0.0

### Breaking changes

Prices are in cents.

## 2.0.0b1

- Deprecated `haggle`.

## 1.9

- Added carts.
"""


@pytest.fixture
def ask(indexed, tmp_path):
    (folder := tmp_path / "shop-2.10.0").mkdir()
    (folder / "CHANGELOG.md").write_text(CHANGELOG)
    assert main(["build-index", "--add", "--from", str(folder)]) == 0
    with closing(Service(is_serving=False)) as service:
        yield lambda tool="whatsnew_for_version", **given: service.call(
            TOOLS[tool].read(given).run, Client(), Waiter(print)
        )


def listed(reply):
    return [(each.get("release", reply.data["version"]), each["kind"]) for each in reply.data["sections"]]


def test_a_series_gives_its_first_release_and_then_its_patches(ask):
    reply = ask(package="shop", version="2.0")
    assert listed(reply) == [("2.0.0", "removal"), ("2.0.0b1", "other"), ("2.0.1", "other")]
    assert (reply.data["package"], reply.data["slug"]) == ("shop", "shop/CHANGELOG")
    assert "shop 2.10.0" in reply.text
    assert listed(ask(package="shop", version="2.0.1")) == [("2.0.1", "other")]


def test_since_gives_every_later_release_with_breaking_changes_first(ask):
    reply = ask(package="shop", version="2.1", since="1.9")
    assert listed(reply) == [
        *(("2.0.0", "removal"), ("2.1.0", "removal"), ("2.0.0b1", "deprecation")),
        *(("2.1.0", "new_feature"), ("2.0.1", "fix"), ("2.1.0", "fix")),
    ]
    assert reply.data["sections"][1]["body"] == "- Removed the `till`.\n\n  Use a `drawer`."
    later = ask(package="shop", version="2.1", since="1.9", start_index=2, max_sections=3)
    assert (listed(later), later.data["next_start_index"]) == (listed(reply)[2:5], 5)


@pytest.mark.parametrize(("since", "expected"), [("2.0", ["2.1.0"]), ("2.0.0", ["2.0.1", "2.1.0"])])
def test_since_a_series_means_since_its_last_patch(ask, since, expected):
    assert listed(ask(package="shop", version="2.1", since=since, kind="fix")) == [
        (release, "fix") for release in expected
    ]


def test_a_long_section_of_the_latest_release_ends_with_the_call_for_its_rest(ask):
    (section,) = ask(package="shop", version="latest").data["sections"]
    found = re.search(r'get_docs\(slug="(.*)", anchor="(.*)", start_index=(\d+)\)$', section["body"])
    rest = ask("get_docs", slug=found[1], anchor=found[2], start_index=int(found[3]), max_chars=20_000)
    assert rest.text.endswith("The end.")
    assert (section["body"] + rest.text).count("story.") == 2000


@pytest.mark.parametrize(
    ("given", "words"),
    [({"version": "1.2"}, "cover 1.9 to 2.10.0"), ({"version": "2.1", "since": "old"}, "such as 2.3")],
)
def test_a_release_without_notes_is_refused_with_those_that_have_them(ask, given, words):
    with pytest.raises(UserError, match=words):
        ask(package="shop", **given)


def test_the_command_takes_the_package_and_since(ask, capsys):
    assert main(["whatsnew", "2.1", "--package", "shop", "--since", "2.0", "--kind", "removal"]) == 0
    assert "Removed the `till`" in capsys.readouterr().out
