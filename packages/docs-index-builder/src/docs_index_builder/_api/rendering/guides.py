"""A distribution's README and the other guides that it ships, as pages of sections."""

import re
from contextlib import suppress

from docs_index_builder._distributions.distribution import Distribution
from docs_index_builder._distributions.environment import Environment
from docs_index_builder._distributions.files import GUIDE_SUFFIXES, UnreadableError
from docs_index_builder._errors import SourceError
from docs_index_builder._markup.guides.files import GuideFiles
from docs_index_builder._markup.guides.pages import page_markdown, read_pages
from docs_index_builder._text import one_line
from docs_index_core import Page

MAX_GUIDES = 500
_NOT_A_GUIDE = re.compile(
    r"licen[sc]e|copying|authors|(?:^|/)(?:tests?|_?vendor(?:ed)?|externals|static|templates)/", re.IGNORECASE
)


def readme(distribution: Distribution) -> str:
    text, is_markdown = distribution.readme()
    return page_markdown(text, ".md" if is_markdown else ".rst") or distribution.summary


def guide_pages(environment: Environment, distribution: Distribution) -> list[Page]:
    """A slug starts with a name that leads back to the distribution: an import name that it shares with no
    other, or else its key."""
    own_names = [
        name
        for name in distribution.import_names
        if environment.distribution(name) is distribution
        and (len(environment.sharing(name)) == 1 or name == distribution.key)
    ]
    home = next(iter(own_names), distribution.key)
    text, is_markdown = distribution.readme()
    readme_file = "README.md" if is_markdown else "README.rst"

    def read(file: str) -> bytes:
        if file == readme_file:
            return (text.strip() or distribution.summary or distribution.name).encode()
        with suppress(UnreadableError):
            return distribution.files.read(file)
        return b""

    files = {f"{home}/README": readme_file}
    guides = (name for name in distribution.files.names if name.endswith(GUIDE_SUFFIXES))
    for file in sorted(name for name in guides if not _NOT_A_GUIDE.search(name))[:MAX_GUIDES]:
        slug = one_line(file.rpartition(".")[0])
        files.setdefault(
            slug if slug.partition("/")[0] in own_names and "/" in slug else f"{home}/{slug}", file
        )
    slugs = {file: slug for slug, file in files.items()}
    try:
        return read_pages(GuideFiles([readme_file, *distribution.files.names], read), slugs, {})
    except SourceError:  # Guides that are too large must not cost the package its API.
        return []
