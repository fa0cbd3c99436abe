"""A package's files are data, however broken they are."""

import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder._api.summaries.module import summarise
from docs_index_builder._distributions.files import MAX_FILE_BYTES
from docs_index_core import Index, NotFoundError

needs_links = pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege there")


def test_nothing_of_a_package_or_its_environment_is_run(packages, tmp_path):
    mark = tmp_path / "mark"
    leave_mark = f"open({str(mark)!r}, 'w').close()"
    python = tmp_path / "venv/bin/python"
    python.parent.mkdir()
    python.write_text(f"#!/bin/sh\ntouch '{mark}'\n")
    python.chmod(0o755)
    source = (
        f"{leave_mark}\n__all__ = [{leave_mark} or 'pay']\ndef pay(x={leave_mark}): 'Pays.'\n"
        f"def __getattr__(name):\n    {leave_mark}"
    )
    shop = packages(source, {"shop.pth": f"import os; {leave_mark}", "sitecustomize.py": leave_mark})
    shop.refresh()
    assert "Pays." in shop.read("shop.pay").text
    assert shop.read("shop").kind == "module"
    assert shop.find("shop.other").completeness == "open"
    assert not mark.exists()
    assert "shop" not in sys.modules


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"def broken(:", "does not parse"),
        (b"x = 1\0", "does not parse"),
        (b"\n\nx = '\xff'", "is not text"),
        (b"x = " + b"(" * 500 + b")" * 500, "nests too deeply"),
        (b"#" * (MAX_FILE_BYTES + 1), "larger than the limit"),
    ],
    ids=range(5),
)
def test_a_file_that_cannot_be_read_costs_only_itself(packages, content, reason):
    shop = packages("from .bad import *\nfrom .bad import lost\ndef pay(): 'Pays.'", {"shop/bad.py": content})
    assert "Pays." in shop.read("shop.pay").text
    assert reason in shop.read("shop.bad").text
    assert reason in shop.read("shop.lost").text
    with pytest.raises(NotFoundError, match=f"is unknown: shop/bad.py .*{reason}"):
        shop.read("shop.other")
    assert shop.find("shop.other").completeness == shop.find("shop.bad.other").completeness == "open"


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffdef pay():\r\n    'Café.'\r\n".encode(),
        "# coding: latin-1\ndef pay():\n\t'Café.'".encode("latin-1"),
        "\f\nx = 'é'; y = 1\ndef pay(): 'Café.'".encode(),
    ],
)
def test_files_as_people_save_them(packages, content):
    assert packages(content).read("shop.pay").text == "#### `shop.pay()`\n\nCafé."


def test_cycles_and_values_that_explode_end(packages):
    doubling = "".join(f"s{n + 1} = s{n} + s{n}\n" for n in range(50))
    chain = "".join(f"a{n + 1} = a{n}\nclass C{n + 1}(C{n}): ...\n" for n in range(300))
    source = f"""from .a import *\nfrom .a import x, B\nclass A(B): ...\ns0 = 'ab'\n{doubling}
def pay(): ...\npay.__doc__ = s50 + '%999999999s' % 'a'\nclass C0: ...\n{chain}
def __getattr__(name):\n    return __getattr__(name)"""
    shop = packages(source, {"shop/a.py": "from shop import *\nfrom shop import x, A\nclass B(A): ..."})
    for name in ("x", "A", "pay", "a300", "C300"):
        assert len(shop.read(f"shop.{name}").text) < 300_000
    assert shop.find("shop.other").completeness == "open"


def test_no_control_character_gets_through(install, indexed, tmp_path):
    source = (
        'def pay(x="\x1b[2J"):\n    "A\\x1b]0;b\\x07\\x9b\\x0c\\ud800\\u202e c."\n'
        '@deprecated("\\x1b x")\nclass A(B\u00e9): ...'
    )
    # Windows forbids ESC in a file's name, and allows its 8-bit form.
    install(
        {"shop/__init__.py": source, "shop/a\x9b.md": "# T\x1b\f\n\nx"},
        metadata="Summary: \x1b\n\nRead\x1b\f me",
    )
    shop = indexed()
    with Index.open(tmp_path / "shop.db") as index:
        texts = [page.slug + index.read(page.slug).content for page in index.export().pages]
    texts += [shop.read(name).text for name in ("shop", "shop.pay", "shop.A")]
    assert all(text.replace("\n", "").isprintable() for text in texts)


@needs_links
def test_only_a_distributions_own_files_are_read(install, indexed, site, tmp_path, write):
    write(
        tmp_path,
        {"home/settings.py": "'SECRET'", "home/notes.md": "SECRET", "store/shop/linked.py": "'Linked.'"},
    )
    names = ("settings.py", "notes.md", "linked.py", "loop.py", "pipe.py")
    info = install({"shop/__init__.py": "", **{f"shop/{name}": "" for name in names}})
    for name in names:
        (site / "shop" / name).unlink()
    for name, target in zip(
        names,
        ("home/settings.py", "home/notes.md", "store/shop/linked.py", site / "shop/loop.py"),
        strict=False,
    ):
        (site / "shop" / name).symlink_to(tmp_path / target)
    os.mkfifo(site / "shop/pipe.py")
    (site / "shop/away").symlink_to(tmp_path / "home")
    with (info / "RECORD").open("a") as record:
        record.write(f"shop/away/settings.py,,\n../../../../home/notes.md,,\n{tmp_path}/home/notes.md,,\n")
    shop = indexed()
    assert "Linked." in shop.read("shop.linked").text
    unread = shop.unread_files(shop.environment.distribution("shop"))
    assert sorted(unread) == ["shop/away/settings.py", "shop/loop.py", "shop/pipe.py", "shop/settings.py"]
    with Index.open(tmp_path / "shop.db") as index:
        assert "SECRET" not in repr(index.export())


def test_metadata_never_forms_a_path(install, environment):
    (install({"shop.py": ""}) / "METADATA").write_text("Name: ../../etc\nVersion: ../1\n")
    (found,) = environment().distributions()
    assert found.key == "shop" and found.fingerprint().isalnum()


PIECES = st.sampled_from(
    [
        *(
            "def f(",
            "cdef class A",
            "class B(A):",
            "cpdef int g(int x=1):",
            "property p:",
            "@property",
            ")",
            ":",
        ),
        *(
            "\n",
            "\n",
            "\n    ",
            "\n        ",
            '"""',
            "'a'",
            "x = ",
            "[",
            "]",
            "type T",
            "#",
            "\\\n",
            "self.a",
            "1",
        ),
    ]
)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(PIECES, max_size=16), st.sampled_from(["m.py", "m.pyi", "m.pyx"]))
def test_any_text_gives_a_summary_or_a_reason(pieces, file):
    summary = summarise("m", file, "".join(pieces).encode())
    assert not (summary.problem and summary.names)
