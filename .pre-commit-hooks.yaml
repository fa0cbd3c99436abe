- id: python-docs-check
  name: check code against the supported Pythons and the installed packages
  description: Finds what will not run on a supported Python, or with the project's installed packages.
  entry: python-docs-mcp-server check
  language: python
  # pre-commit's own Python. The repository's `default_language_version` may be too old for this program.
  language_version: python3
  types_or: [python, pyi, jupyter]
  # The command uses every core itself.
  require_serial: true

- id: python-docs-build-index
  name: build the Python docs index
  description: Optional. With the index, a finding also says where to read in the docs.
  entry: python-docs-mcp-server build-index
  language: python
  language_version: python3
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
