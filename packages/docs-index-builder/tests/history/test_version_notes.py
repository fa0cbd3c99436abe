"""The account of a project that has docs alone, with no second witness."""

import pytest

PAGES = {
    "gears": """
        Gears
        =====

        .. module:: gears

        .. versionadded:: 3.9

        .. function:: undated()

           Inherits its module's date.

        .. function:: trace(header=None{% if minor >= 14 %}, commands=None{% endif %})

           Start tracing.
           {% if minor >= 14 %}
           .. versionadded:: 3.14
              The *commands* argument.
           {% endif %}

        .. function:: mesh(left, strict=False{% if minor >= 13 %}, onexc=None{% endif %}, onerror=None)

           Join two gears.

           .. versionchanged:: 3.10
              Added the *strict* argument.
           {% if minor >= 13 %}
           .. versionchanged:: 3.12

              * Added the *onexc* parameter, deprecated *onerror*.
              * The *loop* parameter was removed.
           {% endif %}

        .. data:: Never
                  NoReturn

           The bottom type.

           .. versionadded:: 3.9.2
              Added :data:`NoReturn`.

           .. versionadded:: 3.11
              Added :data:`Never`.

        .. function:: act(action)

           Actions:

           * ``'extend'`` extends.

             .. versionadded:: 3.10

        .. class:: Result

           What a run gives.

           .. method:: check()

              Raise on failure.

           .. method:: copy()

              Copy it.

              .. versionadded:: 3.11

           .. versionadded:: 3.10

        .. function:: localtime(moment{% if minor < 14 %}, isdst=-1{% endif %})

           The local time.
           {% if minor >= 13 %}
           .. deprecated-removed:: 3.12 3.14

              The *isdst* parameter.
           {% endif %}

        .. function:: reprieved()

           Still here.
           {% if minor == 11 %}
           .. deprecated-removed:: 3.11 3.13
           {% endif %}

        .. function:: overdue()

           Still here too.

           .. deprecated-removed:: 3.10 3.13

              Use :func:`mesh` instead.

        .. function:: doomed()

           Going.

           .. deprecated:: 3.11
              :func:`doomed` is deprecated and will be removed in version 3.16.

        .. function:: match()

           Match at the start.
           {% if minor >= 14 %}
           .. soft-deprecated:: 3.14

              Prefer :func:`mesh`.
           {% endif %}

        .. function:: split(text, limit=0)

           Split it.

           .. deprecated:: 3.11
              Passing *limit* as a positional argument is deprecated.

        .. class:: Visitor

           Visits.

           .. deprecated:: 3.11
              Methods ``visit_old()``, ``visit_older()`` and ``visit_oldest()`` are deprecated.

        {% if minor >= 13 %}
        .. function:: limit()

           A security fix.

           .. versionadded:: {{ "3.13.10" if minor == 13 else "3.14.1" }}

        .. function:: long_there()

           Documented late.
        {% else %}
        .. function:: unlisted()

           Dropped from the docs.
        {% endif %}

        .. function:: parse(address, strict=True)

           Parse it.

           .. versionchanged:: {{ "3.11.2-6+deb12u5" if minor == 11 else "3.13" }}
              Reject malformed input.

        .. function:: old_label()

           Dated by an older Sphinx.
           {% if minor == 11 %}
           .. raw:: html

              <div class="versionadded"><p><span class="versionmodified added">New in version 3.11.</span></p>
              </div>
           {% else %}
           .. versionadded:: 3.11
           {% endif %}

        .. function:: respelt({{ "a[, b]" if minor == 11 else "a, b=1, /" }})

           Only the {{ "*markup*" if minor == 11 else "``markup``" }} differs.

        .. function:: grown(a{% if minor > 11 %}, b=2{% endif %})

           It has grown without a note.

           .. seealso:: :func:`{{ "mesh" if minor == 11 else "trace" }}`

        {% if minor >= 13 %}
        Buffers
        -------

        Two methods make the protocol.

        .. function:: acquire()

           Take it.

        .. function:: release()

           Give it back.

        .. versionadded:: 3.12

        Servers
        -------

        .. class:: Plain
                   Forking

           Servers.

        They are all built alike.

        .. versionadded:: 3.12
           The ``Forking`` class was added.
        {% endif %}

        Options
        -------

        .. option:: -X

           Extras.

           .. deprecated:: 3.9
              The ``-X old`` option.

        .. option:: -J

           Reserved.

        {% if minor >= 14 %}
        .. versionremoved:: 3.14
           :option:`-J` is no longer reserved.
        {% endif %}
    """,
    "cogs": """
        Cogs
        ====

        .. module:: cogs

        .. deprecated-removed:: 3.11 3.12

        {% if minor == 11 %}
        .. function:: spin()

           Spin.

        .. function:: stop()

           Stop.
        {% else %}
        This module is gone. Applications should use :mod:`gears` instead.
        {% endif %}
    """,
    "whatsnew/3.12": """
        What's new in 3.12
        ==================

        Removed
        -------

        * Remove the ``cogs`` module.

          * ``cogs.spin()`` can be replaced with ``gears.mesh()``. (Contributed by a test.)

        * Remove ``gears.unlisted()``, deprecated in 3.10: use ``gears.trace()`` instead.

        Pending removal in 3.16
        -----------------------

        * ``gears.undated()`` is deprecated.
    """,
}


@pytest.fixture(scope="module")
def index(indexed):
    return indexed(PAGES, ["3.11.2", "3.13.18", "3.14.10"])


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("gears", {"added": "3.9"}),
        ("gears.undated", {"added": "3.9"}),
        ("gears.old_label", {"added": "3.11"}),
        ("gears.trace", {"added": "3.9"}),
        ("gears.NoReturn", {"added": "3.9.2"}),
        ("gears.Never", {"added": "3.11"}),
        ("gears.act", {"added": "3.9"}),
        ("gears.acquire", {"added": "3.12"}),
        ("gears.release", {"added": "3.12"}),
        ("gears.Forking", {"added": "3.12"}),
        ("gears.Plain", {"added": "3.9"}),
        ("gears.Result", {"added": "3.10"}),
        ("gears.Result.check", {"added": "3.10"}),
        ("gears.Result.copy", {"added": "3.11"}),
        ("gears.localtime", {"added": "3.9"}),
        ("gears.split", {"added": "3.9"}),
        ("gears.Visitor", {"added": "3.9"}),
        ("gears.reprieved", {"added": "3.9", "deprecated": "3.11", "undeprecated": "3.13"}),
        ("gears.overdue", {"added": "3.9", "deprecated": "3.10"}),
        ("gears.doomed", {"added": "3.9", "deprecated": "3.11", "removal": "3.16"}),
        ("gears.match", {"added": "3.9", "soft_deprecated": "3.14"}),
        ("gears.limit", {"added": "3.13.10", "backports": ("3.13.10", "3.14.1")}),
        ("gears.unlisted", {"added": "3.9", "deprecated": "3.10", "removed": "3.12"}),
        ("cogs", {"deprecated": "3.11", "removal": "3.12", "removed": "3.12"}),
        ("cogs.stop", {"deprecated": "3.11", "removal": "3.12", "removed": "3.12"}),
    ],
)
def test_a_symbol_has_exactly_the_dates_that_are_its_own(index, name, dates):
    life = index.history.symbol(name).life
    fields = ("added", "removed", "deprecated", "soft_deprecated", "removal", "undeprecated", "backports")
    assert {field: getattr(life, field) for field in fields if getattr(life, field)} == dates


@pytest.mark.parametrize(
    ("name", "parameter", "added", "deprecated", "removed"),
    [
        ("gears.trace", "commands", "3.14", None, None),
        ("gears.mesh", "strict", "3.10", None, None),
        ("gears.mesh", "onexc", "3.12", None, None),
        ("gears.mesh", "onerror", None, "3.12", None),
        ("gears.mesh", "loop", None, None, "3.12"),
        ("gears.localtime", "isdst", None, "3.12", None),
        ("gears.split", "limit", None, None, None),
    ],
)
def test_a_parameter_has_its_own_dates(index, name, parameter, added, deprecated, removed):
    life = index.history.symbol(name).parameter(parameter).life
    assert (life.added, life.deprecated, life.removed) == (added, deprecated, removed)


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("gears.trace", "3.11", "3.14", {"change": "changed", "changed_in": "3.14", "new_in": None}),
        ("gears.acquire", "3.14", "3.11", {"change": "added", "new_in": "3.12"}),
        ("gears.limit", "3.11", "3.14", {"change": "added", "new_in": "3.13.10"}),
        ("gears.limit", "3.13", "3.14", {"change": "unchanged"}),
        ("gears.parse", "3.11", "3.13", {"change": "changed", "changed_in": "3.13"}),
        ("gears.localtime", "3.11", "3.13", {"change": "changed", "deprecated_in": None}),
        ("gears.long_there", "3.11", "3.13", {"change": "unknown", "new_in": None}),
        ("gears.reprieved", "3.11", "3.14", {"change": "changed", "removed_in": None}),
        ("gears.overdue", "3.11", "3.14", {"change": "unchanged", "deprecated_in": "3.10"}),
        ("gears.old_label", "3.11", "3.13", {"change": "unchanged", "section_diff": None}),
        ("gears.respelt", "3.11", "3.13", {"change": "unchanged", "signature_delta": None}),
        ("gears.grown", "3.11", "3.13", {"change": "changed", "see_also_added": ("trace",)}),
        ("gears.grown", "3.11", "3.13", {"see_also_removed": ("mesh",)}),
        ("cogs.spin", "3.11", "3.14", {"change": "removed", "removed_in": "3.12"}),
        ("cogs", "3.11", "3.13", {"change": "removed", "removed_in": "3.12"}),
    ],
)
def test_comparison(index, name, old, new, expected):
    comparison = index.compare(name, old, new)
    assert {field: getattr(comparison, field) for field in expected} == expected


def test_a_distributors_patch_is_no_release(index):
    assert [change.version for change in index.history.symbol("gears.parse").changes] == ["3.13"]


def test_a_note_names_the_parameters_that_it_concerns(index):
    (change,) = index.compare("gears.mesh", "3.11", "3.13").changes
    assert change.parameters == ("onexc", "onerror", "loop")


def test_a_diff_shows_words_and_not_markup(index):
    assert index.compare("gears.respelt", "3.11", "3.13").section_diff.splitlines() == [
        "- gears.respelt(a[, b])",
        "+ gears.respelt(a, b=1, /)",
    ]


def test_a_removal_note_removes_only_the_option_that_it_names(index):
    assert index.history.status("-J", "cmdoption") == "removed in 3.14"
    assert index.history.status("-X", "cmdoption") is None


@pytest.mark.parametrize(
    ("name", "text", "slug"),
    [
        ("gears.overdue", "Use mesh() instead.", "gears"),
        ("gears.match", "Prefer mesh().", "gears"),
        ("cogs", "Applications should use gears instead.", "cogs"),
        ("cogs.stop", "Applications should use gears instead.", "cogs"),
        ("cogs.spin", "cogs.spin() can be replaced with gears.mesh().", "whatsnew/3.12"),
        ("gears.unlisted", "Use gears.trace() instead.", "whatsnew/3.12"),
    ],
)
def test_a_replacement_comes_with_its_source(index, name, text, slug):
    replacement = index.history.symbol(name).replacement
    assert (replacement.text, replacement.source.slug) == (text, slug)


@pytest.mark.parametrize("name", ["cogs", "cogs.spin"])
@pytest.mark.parametrize("version", ["3.13", "3.14"])
def test_a_replacement_is_cited_from_the_docs_that_were_asked_for(index, name, version):
    assert index.compare(name, "3.11", version).replacement.source.version == version
    assert f"{version} docs" in index.history.explain(name, version).message


def test_it_says_so_when_the_docs_name_no_replacement(index):
    assert "name no replacement" in index.compare("gears.doomed", "3.11", "3.14").note
