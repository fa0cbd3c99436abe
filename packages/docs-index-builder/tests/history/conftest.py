import pytest

from docs_index_builder import build_index
from docs_index_core import Index

# Gives the markup of CPython's two extra directives. Pages are Jinja templates over `minor`.
CONF = """
    from docutils import nodes
    from sphinx.util.docutils import SphinxDirective

    class Note(SphinxDirective):
        has_content, required_arguments, optional_arguments = True, 1, 1

        def run(self):
            if self.name == "soft-deprecated":
                label, style = "Soft deprecated since version {}", ["versionchanged", self.name]
            elif int(self.arguments[1].split(".")[1]) > int(version.split(".")[1]):
                label, style = "Deprecated since version {}, will be removed in version {}", [self.name]
            else:
                label, style = "Deprecated since version {}, removed in version {}", [self.name]
            words, _ = self.state.inline_text(" ".join(self.content), self.lineno)
            text = label.format(*self.arguments) + (": " if words else ".")
            span = nodes.inline("", "", classes=["versionmodified"])
            if self.name == "soft-deprecated":
                span += nodes.reference("", text[:15], refuri="glossary.html#term-soft-deprecated")
                text = text[15:]
            span += nodes.Text(text)
            return [nodes.container("", nodes.paragraph("", "", span, *words), classes=style)]

    def render(app, _name, source):
        source[0] = app.builder.templates.render_string(source[0], {"minor": int(version.split(".")[1])})

    def setup(app):
        app.add_directive("deprecated-removed", Note)
        app.add_directive("soft-deprecated", Note)
        app.connect("source-read", render)
"""


@pytest.fixture(scope="module")
def indexed(sphinx_html, tmp_path_factory):
    """Builds templated pages for each release, and returns the open index of them all."""
    opened = []

    def build(pages, releases, project="Widgets"):
        folders = [sphinx_html(pages, project=project, release=release, conf=CONF) for release in releases]
        path = tmp_path_factory.mktemp("history") / "index.db"
        build_index(folders, path)
        opened.append(Index.open(path))
        return opened[-1]

    yield build
    for index in opened:
        index.close()
