"""Nothing of the real docs is lost on the way to `get_docs`."""

import re
from collections import Counter

import pytest
import sphobjinv
from lxml import html

from docs_index_builder._fetch.archive import unpack
from docs_index_builder._providers.cpython.provider import load_hints

VERSIONS = ["3.11", "3.13", "3.14", "3.15"]
FENCE = re.compile(r"^[ >]*`{3,}[^`\n]*$", re.MULTILINE)
WORD = re.compile(r"[^\W_]")


@pytest.fixture(scope="module", params=VERSIONS)
def release(request, archives, tmp_path_factory):
    """A version, and its archive's files by path."""
    (archive,) = (path for path in archives if path.name.startswith(f"python-{request.param}"))
    folder = unpack(archive, tmp_path_factory.mktemp("docs"))
    files = (path for pattern in ("*.html", "*.inv") for path in folder.rglob(pattern))
    return request.param, {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_every_inventory_item_resolves_to_text(corpus, release):
    version, files = release
    uris = {item.uri_expanded for item in sphobjinv.Inventory(zlib=files["objects.inv"]).objects}
    uris = {uri for uri in uris if not uri.startswith(("genindex", "search.", "py-modindex"))}
    assert len(uris) > 12_000
    assert [uri for uri in uris if not WORD.search(corpus.read(uri, version=version).content)] == []


def test_paging_gives_every_word_and_line_of_code_with_balanced_fences(corpus, release):
    version, files = release
    slugs = [page.slug for page in corpus.export(version).pages]
    assert len(slugs) > 490
    for slug in slugs:
        pieces, start = [], 0
        while start is not None:
            passage = corpus.read(slug, version=version, max_chars=3000, start_index=start)
            assert len(FENCE.findall(passage.content)) % 2 == 0, (slug, start)
            pieces.append(passage.content)
            start = passage.next_start_index
        text = "".join(pieces)
        (main,) = html.fromstring(files[f"{slug}.html"]).xpath("//div[@role='main']")
        for furniture in main.xpath(
            ".//script | .//style | .//a[@class='headerlink'] | .//span[@class='linenos']"
        ):
            furniture.drop_tree()
        # Markup may split a word (*n*th), so the letters are counted, and the words only looked for.
        assert not Counter(WORD.findall(main.text_content())) - Counter(WORD.findall(text)), slug
        present = set(re.findall(r"\w+", text))
        missing = {word for run in main.itertext() for word in re.findall(r"\w+", run)} - present
        assert [word for word in missing if word not in text] == [], slug
        unescaped = text.replace("\\|", "|")
        for pre in main.iter("pre"):
            lines = [line.strip() for line in pre.text_content().splitlines()]
            assert [line for line in lines if line not in text and line not in unescaped] == [], slug


def test_every_key_of_the_vocabulary_resolves(corpus):
    hints = load_hints()
    known = set()
    for version in corpus.versions:
        for page in corpus.export(version).pages:
            slug = hints.moved_pages.get(page.slug, page.slug)
            for entry in page.entries:
                known.update(f"{slug}#{anchor}" for anchor in (entry.anchor, *entry.other_anchors))
                known.update(name.name for name in entry.names if name.domain == "py")
    assert sorted(hints.phrases.keys() - known) == []


@pytest.mark.parametrize(
    ("place", "version", "words"),
    [
        ("asyncio.TaskGroup", "3.13", ["create_task", "ExceptionGroup"]),
        ("os.execlp", "3.14", ["os.execvpe(", "current process", "not WASI"]),
        ("max", "3.14", ["max(iterable, /, *, key=None)", "max(arg1"]),
        ("range", "3.14", ["range(start, stop"]),
        ("library/functions#zip", "3.14", ["strict"]),
        ("builtins/functions#zip", "3.11", ["strict"]),
        ("bytearray.append", "3.14", ["sequence.append("]),
        ("__future__.annotations", "3.14", ["| feature |", "PEP 563"]),
        ("functools.lru_cache.cache_info", "3.14", ["cache_info"]),
        ("builtins/stdtypes#truth", "3.14", ["Truth Value Testing", "\n[1] "]),
        ("IOError", "3.14", ["aliases of `OSError`"]),
        ("set.difference", "3.14", ["not in the others"]),
        ("ExceptionGroup", "3.14", ["Both of these exception types"]),
        ("hashlib.blake2b.PERSON_SIZE", "3.14", ["Personalization string length"]),
        ("__future__.annotations", "3.14", ["\n[1] "]),
        ("https://docs.python.org/3/", "3.14", ["documentation"]),
        ("os.html", "3.14", ["operating system interfaces"]),
        ("ipaddress.IPv6Address.is_link_local", "3.14", ["see the corresponding documentation"]),
        ("typing", "3.14", ["Added in version 3.5", "Contents"]),
        ("library/asyncio#module-asyncio", "3.14", ["asyncio.run(main())"]),
        ("pathlib.Path", "3.13", ["`pathlib.Path.walk(top_down"]),
        ("pathlib._local.Path", "3.13", ["class pathlib.Path("]),
        ("asyncio.Timeout", "3.14", ["class asyncio.Timeout("]),
        ("asyncio.timeout", "3.14", ["`asyncio.timeout(delay)"]),
        ("list", "3.14", ["class list("]),
        ("library/fractions#fractions.Fraction.limit_denominator", "3.14", ["```pycon\n>>> "]),
    ],
)
def test_entries_with_awkward_markup(corpus, place, version, words):
    content = corpus.read(place, version=version, max_chars=50_000).content
    assert [word for word in words if word not in content] == []


def test_the_index_is_at_most_55_megabytes(corpus):
    assert corpus.path.stat().st_size < 55.8e6
