"""A made-up project whose pages hold each trap of CPython's markup."""

project = "Garden"
version = "1.2"
release = "1.2.3"
highlight_language = "python3"
html_theme = "classic"
html_copy_source = False
html_sidebars = {"**": ["localtoc.html"]}
html_show_sphinx = False
html_show_copyright = False
