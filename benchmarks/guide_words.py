"""How many of the words in a project's guides reach its index.

    python benchmarks/guide_words.py [--lost] SOURCE...

The count shares no code with the reader but the choice of files. A word is a run of letters, counted as often
as it stands in a page's file. What no reader of the published page sees is not counted: comments, labels,
link targets, HTML tags, the names and options of directives and roles, pictures, tables of contents, and code
that is run but not shown. Lists of contributors in release notes, which an index leaves out, are read here.
"""

import argparse
import json
import re
from collections import Counter
from pathlib import Path

from docs_index_builder import GuideSource, NoDocsError
from docs_index_builder._markup.guides.pages import read_pages

HIDDEN_DIRECTIVES = (
    "toctree|image|index|contents|meta|testsetup|testcleanup|highlight|currentmodule|module|redirect-from"
    "|(?:literal)?include|(?:section|module)author|contributors|minigallery|inheritance-diagram|role|tags"
)
INDENTED = r".*(?:\n(?:(?P=margin) +.*|(?=\n)))*"
IN_RST = [
    rf"^(?P<margin> *)\.\. +(?:py:)?(?:(?:{HIDDEN_DIRECTIVES})::|\||(?![\w:-]+ ?::|\[)){INDENTED}",
    rf"^(?P<margin> *)\.\.${INDENTED}",
    rf"^(?P<margin> *)\.\. ipython::.*\n(?: +:\w+:\n)* +:suppress:{INDENTED}",
    r"^ *\.\. +(?:figure|code|code-block|sourcecode|doctest|ipython|raw|div|container|only|rst-class)::.*",
    r"^ *\.\. +[\w:-]+ ?::|^ *@savefig.*",
]
IN_MARKDOWN = [
    r"\A---\n(?s:.*?)\n---|<!--(?s:.*?)-->|^\(.*\)=$|^ *\[[^\]]+\]: .*|\{ ?[#.:][^{}]*\}",
    rf"^ *```\{{(?:{HIDDEN_DIRECTIVES})\}}(?s:.*?)```|^::: \w+\..*(?:\n +.*)*",
    r"^ *(?:```|~~~).*|^ *(?:!!!|\?\?\?|///+|:::+) ?\{?[\w-]*|\{[\w:-]+\}(?=`)",
    r"!\[[^\]]*\]\([^)]*\)|(?<=\])(?:\([^)]*\)|\[[^\]]*\])|--8<--.*|\{[*!].*\}|\{\{ ?code_.*|\{%.*%\}",
]
IN_BOTH = [
    r"^ +:[\w-]+:(?: .*)?$|\w+://\S+|&\w+;|# doctest:.*|<BLANKLINE>|\{(?:execsql|stop|printsql)\}",
    r"<(?P<tag>script|style)(?s:.*?)</(?P=tag)>|(?<=\s)<[^<>`]+>(?=`)|</?[a-z]\w*(?: [^<>]*)?>",
    r":(?:ref|doc|numref):`[^`<]*`|:[\w:.-]+:(?=`)|(?<=`)~?_[a-z]+\.",
]


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W\d_]{2,}", text.lower()))


def visible(name: str, text: str) -> str:
    if name.endswith(".ipynb"):
        text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    elif name.endswith(".py"):
        text = re.sub(r"(?m)^# ?", "", text)
    is_markdown = name.endswith((".md", ".ipynb"))
    for pattern in [*(IN_MARKDOWN if is_markdown else ()), *IN_RST, *IN_BOTH]:
        text = re.sub(pattern, " ", text, flags=re.MULTILINE)
    return text


def measure(source: GuideSource) -> tuple[int, dict[str, Counter[str]]]:
    """How many words the pages' files have, and those that each page lacks."""
    source.docs()
    slugs, files, unread = source.slugs(), source.files(), source.files()
    pages = {page.slug: page for page in read_pages(files, slugs, {})}
    total, lost = 0, {}
    for name, slug in slugs.items():
        written = words(visible(name, unread.text(name)))
        # A file that another page includes is looked for in all of them.
        holders = [pages[slug]] if slug in pages else pages.values() if files.included[name] else []
        total += written.total()
        lost[name] = written - words(" ".join(entry.text for page in holders for entry in page.entries))
    return total, lost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--lost", action="store_true", help="name the files that lose most, and their words")
    parser.add_argument("sources", nargs="+", type=Path)
    arguments = parser.parse_args()
    for path in arguments.sources:
        with GuideSource.open(path) as source:
            try:
                total, lost = measure(source)
            except NoDocsError:
                continue
        kept = 1 - sum(each.total() for each in lost.values()) / total
        print(f"{kept:.2%} of {total:>7} words: {source.project} {source.version}")
        for name in sorted(lost, key=lambda name: -lost[name].total())[: 3 * arguments.lost]:
            print(f"    {lost[name].total()} in {name}: {' '.join(dict(lost[name].most_common(12)))}")


if __name__ == "__main__":
    main()
