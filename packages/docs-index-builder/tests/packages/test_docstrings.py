"""Docstrings of each style become the same Markdown, and lose no words."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from docs_index_builder._markup.blocks import docstring_markdown

STYLES = {
    "NumPy": (
        "Pays.\n\n    Parameters\n    ----------\n    how : str\n        In ``cash``\n        or not.\n    "
    ),
    "Google": "Pays.\n\n    Parameters:\n        how (str): In `cash`\n            or not.\n    ",
    "Sphinx": "Pays.\n\n    :param how: In :data:`~cash`\n        or not.\n    :type how: str\n    ",
}


@pytest.mark.parametrize("style", STYLES)
def test_each_style_gives_the_same_list(style):
    assert (
        docstring_markdown(STYLES[style]) == "Pays.\n\n**Parameters:**\n\n- `how` (`str`): In `cash` or not."
    )


@pytest.mark.parametrize(
    ("doc", "markdown"),
    [
        ("\nAs in::\n\n    x = 1\n\nSo.", "As in:\n\n```\nx = 1\n```\n\nSo."),
        ("\n>>> 1\n1\n\n>>> 2\n2", "```pycon\n>>> 1\n1\n\n>>> 2\n2\n```"),
        ("\n.. code-block:: sql\n   :linenos:\n\n   SELECT 1", "```sql\nSELECT 1\n```"),
        ("\n.. versionadded:: 2.1\n   The *x*.", "Added in version 2.1: The *x*."),
        ("\n.. note:: Mind\n   this.", "**Note:** Mind this."),
        ("See `it <https://a.example>`_ and :ref:`that <x>`.", "See [it](https://a.example) and that."),
        ("\n.. raw:: html\n\n  <p>Use <code>a</code> &amp; b.</p>", "Use `a` & b."),
        ("\nWait(None)  # For ever.\nWait(5)", "```\nWait(None)  # For ever.\nWait(5)\n```"),
        ("Draws.\n\n%(colours)s\n\nDone.", "Draws.\n\nDone."),
        ("\n- a\n  b\n- c", "- a b\n- c"),
        ("\n```python\n# Title\nx = `1`\n```", "```python\n# Title\nx = `1`\n```"),
        ("\n== ==\na  b\n== ==", "```text\n== ==\na  b\n== ==\n```"),
        ("f(a,\n      b)\n    --\n\n    f(a, b)\n\n    Does.", "```\nf(a, b)\n```\n\nDoes."),
        (
            "\nParameters\n----------\nhow : {'a', 'b'}, default 'b'",
            "**Parameters:**\n\n- `how` (`{'a', 'b'}, default 'b'`)",
        ),
    ],
)
def test_markup(doc, markdown):
    assert docstring_markdown(doc) == markdown


LINES = st.sampled_from(
    [
        *(
            "",
            "",
            "{}",
            "{} {}.",
            "{}::",
            "{} : {}",
            "{} ({}): {}",
            "- {}",
            "1. {}",
            ">>> {}",
            "| {} |",
            "# {}",
        ),
        *(
            "Args:",
            "Returns:",
            "Example:",
            "Parameters\n----------",
            "Returns\n-------",
            "{}\n=====",
            "-----",
        ),
        *(
            ":param {}: {}",
            ":type {}: {}",
            ":raises {}:",
            ".. note:: {}",
            ".. versionadded:: {}",
            ".. code:: {}",
        ),
        *(
            "```",
            "``{}``",
            ":class:`{}`",
            "=== ===",
            "!!! note",
            ".. raw:: html",
            "<p> </p>",
            "{}({})",
            "{} : {},",
        ),
    ]
)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([0, 0, 2, 4, 8]), LINES), max_size=14))
def test_any_mixture_keeps_its_words(lines):
    template = "\n".join(" " * indent + line for indent, line in lines)
    doc = template.format(*(f"word{number}x" for number in range(template.count("{}"))))
    assert set(re.findall(r"word\d+x", docstring_markdown(doc))) == set(re.findall(r"word\d+x", doc))
