"""A miniature of Python's docs, written for these tests. Pages are Jinja templates over `minor`."""

project = "Python"


def render(app, _name, source):
    source[0] = app.builder.templates.render_string(
        source[0], {"minor": int(app.config.version.split(".")[1])}
    )


def setup(app):
    app.connect("source-read", render)
