"""Reading one version, and a range of them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.specifiers import SpecifierSet

from python_docs_mcp_server._project import Project, parse_version
from python_docs_mcp_server._project.ranges import lowest_version, versions_in

KNOWN = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")
seeded = settings(derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "3.13",
            " 3.13\n",
            "3.13.2",
            "v3.13",
            "3.13.x",
            "3.13.*",
            "3.13t",
            "3.13.0t",
            "3.13.0rc1",
            "3.13a1",
        ),
        *("python3.13", "Python 3.13.2", "python-3.13.2", "python3.13t.exe", "py313", "cp313t", "313"),
        *("3.13-dev", "3.13t-dev", "3.13.0a1+", "3.13.1-win32", "3.13:latest", "3.13.1/envs/api"),
        *("3.13.1.final.0", "3.13.0.candidate.2", "cpython@3.13", "cpython-3.13.1-linux-x86_64-gnu"),
        *("cpython-3.13.1+freethreaded-macos-aarch64-none", "pypy3.13", "pypy3.13-7.3.19", "pypy@3.13"),
        "miniconda3-3.13-25.1.1-2",
    ],
)
def test_spellings_of_one_version(text):
    assert parse_version(text) == "3.13"


@pytest.mark.parametrize(
    "text",
    [
        *("", "3", "3.", "latest", "system", "3.10-3.14", "3.12,3.13", ">=3.11", "3.130", "3.013", "13.3"),
        *("miniconda3-4.7.12", "miniconda3-3.19.0", "anaconda3-2024.02", "api-2.0", "3.0-api", "api-3.12"),
        *("pypy-5.7.1", "pypy3-2.4.0", "graalpy-24.1.0", "jython-2.7.3", "ironpython-2.7.7", "3.١٣"),
    ],
)
def test_names_that_are_no_version(text):
    assert parse_version(text) is None


@seeded
@given(
    st.sampled_from(["", "v", "python", "Python ", "cpython-", "pypy"]),
    st.integers(0, 99),
    st.sampled_from(["", ".0", ".12", ".0rc1", ".3.final.0"]),
    st.sampled_from(["", "t", "-dev", "-linux-x86_64-gnu", "\r\n"]),
)
def test_decoration_never_changes_the_version(prefix, minor, micro, suffix):
    assert parse_version(f"{prefix}3.{minor}{micro}{suffix}") == f"3.{minor}"


@seeded
@given(st.text() | st.from_regex(r"(py|python)?[0-9.]{1,8}[a-z+-]{0,3}", fullmatch=True))
def test_what_is_read_from_any_text_reads_as_itself(text):
    version = parse_version(text)
    assert version is None or parse_version(version) == version


@pytest.mark.parametrize(
    ("text", "lowest", "supported"),
    [
        (">=3.14", "3.14", "3.14 3.15"),
        (">= 3.9, < 3.12", "3.9", "3.10 3.11"),
        ("<3.13,>=3.11.4", "3.11", "3.11 3.12"),
        (">3.14", "3.14", "3.14 3.15"),  # 3.14.1 is greater than 3.14.
        (">=3.11,<=3.12", "3.11", "3.11 3.12"),
        (">=3.12,!=3.12.*,!=3.14.0", "3.13", "3.13 3.14 3.15"),
        (">=3.15.0rc1", "3.15", "3.15"),
        ("==3.15.0rc1", "3.15", "3.15"),
        ("==3.12.7", "3.12", "3.12"),
        ("==3.12.*", "3.12", "3.12"),
        (">=3.14.*", "3.14", "3.14 3.15"),
        ("~=3.14", "3.14", "3.14 3.15"),
        ("~=3.12.1", "3.12", "3.12"),
        ("^3.14", "3.14", "3.14 3.15"),
        ("^3.14.2", "3.14", "3.14 3.15"),
        ("~3.12", "3.12", "3.12"),
        ("3.12", "3.12", "3.12"),
        ("3.12.*", "3.12", "3.12"),
        (">=3.11 <3.13", "3.11", "3.11 3.12"),
        ("~3.11 || ^3.14", "3.11", "3.11 3.14 3.15"),
        (">=3.7,<3.9", "3.7", ""),
        ("<3.12", None, "3.10 3.11"),
        ("*", None, " ".join(KNOWN)),
    ],
)
def test_ranges(text, lowest, supported):
    assert lowest_version(text) == lowest
    allowed = Project(supported=text).supported_versions()
    assert [version for version in KNOWN if version in allowed] == supported.split()


def test_no_range_supports_nothing():
    assert Project(version="3.12").supported_versions() == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("three", "not a version range"), (">=3.13,<3.11", "no Python version"), (">=3.1," * 99, "longer than")],
)
def test_bad_ranges_name_the_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        versions_in(text)


clauses = st.builds(
    "{}3.{}{}".format,
    st.sampled_from([">=", ">", "<", "<=", "==", "!=", "~="]),
    st.integers(9, 15),
    st.sampled_from(["", ".0", ".1", ".2", ".5"]),
)


@seeded
@given(st.lists(clauses, min_size=1, max_size=4).map(",".join))
def test_a_range_holds_the_versions_of_which_pip_accepts_a_release(text):
    specifiers = SpecifierSet(text)
    expected = [version for version in KNOWN if any(f"{version}.{micro}" in specifiers for micro in range(9))]
    try:
        found = versions_in(text)
    except ValueError:
        found = ()
    assert [version for version in found if version in KNOWN] == expected
