"""Guides read as their readers see them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder._markup.guides.files import GuideFiles
from docs_index_builder._markup.guides.pages import page_markdown, read_pages
from docs_index_core import CHILD_MARK

TABLE = "| A | B |\n|---|---|\n| `x` | one two |"
CASES = [
    ("rst", "Part\n````\n\nText", "## Part\n\nText"),
    ("rst", ".. a comment\n\n.. |least| replace:: 3.12\n\n|Least| for |release|.", "3.12 for 2.1.0."),
    ("rst", "* Run::\n\n    pay(1)\n    pay(2)", "- Run:\n\n  ```\n  pay(1)\n  pay(2)\n  ```"),
    ("rst", ":py:attr:`info` has: this", "`info` has: this"),
    ("rst", "See Bank_.\n\n.. _Bank: https://bank.test/", "See [Bank](https://bank.test/)."),
    ("rst", ".. code-block:: toml\n   :caption: a.toml\n\n   x = 1", "a.toml:\n\n```toml\nx = 1\n```"),
    ("rst", ".. ipython:: python\n   :suppress:\n   :okwarning:\n\n   seed()", ""),
    ("rst", ">>> pay()  # doctest: +SKIP\n1", "```pycon\n>>> pay()\n1\n```"),
    ("rst", ".. tab-set::\n\n  .. tab-item:: pip\n    :sync: a\n\n    Install.", "**pip:** Install."),
    ("rst", ".. deep-dive:: Why\n   :since: 2\n\n   Tax.", "**Deep dive:** Since: 2\n\nWhy\n\nTax."),
    ("rst", ".. currentmodule:: shop\n.. autoclass:: Cart\n   :members:", "API: `shop.Cart`"),
    ("rst", "===== ===\nA     B\n===== ===\n``x`` one\n      two\n===== ===", TABLE),
    ("rst", "+-----+---+\n|A    |B  |\n+=====+===+\n|``x``|one|\n|     |two|\n+-----+---+", TABLE),
    ("rst", ".. list-table::\n\n   * - A\n     - B\n   * - ``x``\n     - one\n       two", TABLE),
    ("rst", '.. csv-table::\n   :header: A, B\n\n   ``x``, "one two"', TABLE),
    ("md", "A | B\n--|--\n`x` | one two", TABLE),
    ("md", "Part\n----\n\nOne\ntwo", "## Part\n\nOne two"),
    ("md", "```\n# no heading\n```", "```\n# no heading\n```"),
    ("md", '!!! warning "Tax"\n    Pay.\n\n    Now.\n\nEnd', "**Warning: Tax:** Pay.\n\nNow.\n\nEnd"),
    ("md", '=== "pip"\n\n    ```sh\n    pip\n    ```', "**pip:**\n\n```sh\npip\n```"),
    ("md", "//// tab | A\n\n/// tip\n\nPay.\n\n///\n\n////\n\nEnd", "**A:** **Tip:** Pay.\n\nEnd"),
    ("md", ":::{versionadded} 2.0\nTax.\n:::", "Added in version 2.0: Tax."),
    ("md", "```{note}\nUse {func}`shop.pay`.\n```", "**Note:** Use `shop.pay`."),
    ("md", "```{eval-rst}\n.. note:: ``x``\n```", "**Note:** `x`"),
    ("md", "::: shop.Cart\n    options:\n      members: no\n\nEnd", "API: `shop.Cart`\n\nEnd"),
    ("md", "[![a](b.svg)](https://c.test) <b>Pay</b> &amp; `<b>` <!-- x -->", "Pay & `<b>`"),
    (
        "md",
        "[`Cart`][shop.Cart], [bank], a[0]\n\n[bank]: https://b.test",
        "`Cart`, [bank](https://b.test), a[0]",
    ),
    ("md", "Red \x1b[31m&#27;\x01\x020\x03 \u202etext", "Red [31m0 text"),
]


@pytest.mark.parametrize(("suffix", "source", "expected"), CASES)
def test_markup_reads_as_it_is_published(shown, suffix, source, expected):
    assert shown(suffix, source) == expected


CODE = "import tax\n# --8<-- [start:pay]\ndef pay():\n    return 1\n# --8<-- [end:pay]\nEND = 2\n"
PAY = "```python\ndef pay():\n    return 1\n```"


@pytest.mark.parametrize(
    ("suffix", "source"),
    [
        ("rst", ".. literalinclude:: ../../src/python/pay.py\n   :pyobject: pay"),
        ("rst", ".. literalinclude:: /../src/python/pay.py\n   :lines: 3,4"),
        ("md", "```{literalinclude} ../../src/python/pay.py\n:start-at: def\n:end-before: end:\n```"),
        ("md", '```python\n--8<-- "python/pay.py:pay"\n```'),
        ("md", "{* ../src/python/pay.py ln[3:4] hl[3] *}"),
        ("md", "{{code_block('pay','pay',['x'])}}"),
    ],
)
def test_code_is_pulled_from_other_files(shown, suffix, source):
    assert shown(suffix, source, {"src/python/pay.py": CODE}) == PAY


def test_an_included_file_is_read_in_its_own_markup_and_is_no_page_of_its_own(pages):
    found = pages(
        {"docs/news.rst": "News\n====\n\n.. include:: ../NEWS.md", "NEWS.md": "## 1.0\n\n* {pep}`8`"}
    )
    assert [entry.text for entry in found.pop("news")][1:] == ["## 1.0\n\n- PEP 8"]
    assert not found


def test_a_file_that_includes_itself_is_read_once(shown):
    assert shown("rst", ".. include:: b.inc", {"docs/a/b.inc": "Once.\n\n.. include:: b.inc"}) == "Once."


def test_settings_options_and_objects_are_entries_under_their_names(pages):
    text = """
        Reference
        =========

        .. module:: shop.models

        .. setting:: TAX_RATE
        .. setting:: VAT

        ``TAX_RATE``
        ------------

        Default: ``0``

        What the state takes.

        ``total()``
        -----------

        .. method:: Cart.total(tax=True)

        Adds it up.

        Others
        ------

        .. class:: Item(price)

           .. attribute:: price

              In cents.

        Between them.

        .. confval:: strict
           :default: ``False``

           Refuses change.

        .. option:: -q, --quiet

           Says less.

        .. glossary::

           till
              Holds cash.
    """
    entries = pages({"docs/ref.rst": text})["ref"]
    named = {name.name: entry for entry in entries for name in entry.names}
    assert {name: entry.summary for name, entry in named.items()} == {
        "shop.models": "",
        "TAX_RATE": "What the state takes.",
        "VAT": "What the state takes.",
        "shop.models.Cart.total": "Adds it up.",
        "shop.models.Item": "",
        "shop.models.Item.price": "In cents.",
        "strict": "Refuses change.",
        "-q": "Says less.",
        "--quiet": "Says less.",
        "till": "Holds cash.",
    }
    assert "Default: `False`" in named["strict"].text
    assert entries[named["shop.models.Item.price"].parent].signatures == ("class Item(price)",)
    assert "Between them." in entries[named["strict"].parent].text


def test_links_lead_to_slugs_and_are_counted(pages):
    found = pages(
        {
            "docs/topics/pay.rst": "Paying\n======\n\n.. _late:\n\nLate fees\n---------\n\nText.",
            "docs/topics/a.rst": ":ref:`late`, :doc:`this<pay>`, :ref:`gone <nowhere>`",
            "docs/b.md": "[fees](topics/pay.rst#late-fees), [all](./topics/pay/), [logo](logo.png)",
        }
    )
    assert found["topics/a"][0].text.endswith("[Late fees](topics/pay#late-fees), [this](topics/pay), gone")
    assert found["b"][0].text.endswith("[fees](topics/pay#late-fees), [all](topics/pay), logo")
    assert found["topics/pay"][1].inbound_links == 2


def test_a_gallery_script_and_a_notebook_are_pages(pages):
    found = pages(
        {
            "docs/conf.py": "extensions = ['sphinx_gallery.gen_gallery']",
            "docs/book.ipynb": '{"cells": [{"cell_type": "markdown", "source": ["# Book"]},'
            '{"cell_type": "code", "source": "pay()"}]}',
            "examples/plot.py": '"""\nPlot\n====\n"""\n# %%\n# Draw ``it``.\n\ndraw()\n',
            "examples/helper.py": '"""No title."""',
        }
    )
    assert {slug: entries[0].text for slug, entries in found.items()} == {
        "book": "# Book\n\n```python\npay()\n```",
        "examples/plot": "# Plot\n\nDraw `it`.\n\n```python\ndraw()\n```",
    }


def test_a_row_of_unclosed_pictures_is_only_text():
    # At this size, quadratic time would outlast the test run.
    assert page_markdown("![" * 200_000, ".md") == "![" * 200_000


SHARED = ["", "", "{}", "{} {}.", "- {}", "1. {}", "{}\n=====", "{}\n---", "``{}``", "*{}*"]
LINES = {
    "rst": [
        *(
            "{}::",
            ">>> {}",
            ":class:`{}`",
            ":ref:`{}`",
            ":param {}: {}",
            "=== ===",
            "+---+---+",
            ".. _label:\n",
        ),
        *(".. note:: {}", ".. odd:: {}", ".. class:: {}", ".. setting:: {}", ".. admonition:: {}"),
        *(".. list-table:: {}", ".. glossary::", ".. versionadded:: {}", ".. change::", ".. csv-table::"),
    ],
    "md": [
        *(
            "# {}",
            "### {}",
            "> {}",
            "```",
            "[{}](x.md)",
            "| {} |",
            "|---|",
            "(label)=",
            "<div>",
            "///",
            ":::",
        ),
        *("!!! note", '=== "{}"', "/// tip | {}", ":::{{class}} {}", "```{{note}}", "{{func}}`{}`"),
    ],
}


@pytest.mark.parametrize("suffix", LINES)
@settings(max_examples=300, derandomize=True, deadline=None)
@given(data=st.data())
def test_any_mixture_keeps_its_words_in_a_sound_tree(suffix, data):
    indented = st.tuples(st.sampled_from([0, 0, 0, 3, 4, 8]), st.sampled_from(SHARED + LINES[suffix]))
    template = "\n".join(" " * indent + line for indent, line in data.draw(st.lists(indented, max_size=12)))
    source = template.format(*(f"word{number}x" for number in range(template.count("{}"))))
    found = read_pages(GuideFiles([f"a.{suffix}"], lambda _: source.encode()), {f"a.{suffix}": "a"}, {})
    entries = found[0].entries if found else ()
    kept = " ".join(f"{entry.text} {entry.names}" for entry in entries)
    assert set(re.findall(r"word\d+x", kept)) == set(re.findall(r"word\d+x", source))
    assert not re.search("[\x01-\x04]", " ".join(entry.text + entry.title for entry in entries))
    assert len({entry.anchor for entry in entries}) == len(entries)
    for position, entry in enumerate(entries):
        assert entry.text.count(CHILD_MARK) == sum(each.parent == position for each in entries)
