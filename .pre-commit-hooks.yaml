- id: python-docs-check
  name: check code against the supported Pythons
  description: Finds standard-library names, arguments and syntax that a supported Python lacks.
  entry: python-docs-mcp-server check
  language: python
  types: [python]
  # The command uses every core itself.
  require_serial: true

- id: python-docs-build-index
  name: build the Python docs index
  description: Builds the index that python-docs-check reads. Run it once on each machine.
  entry: python-docs-mcp-server build-index
  language: python
  stages: [manual]
  always_run: true
  pass_filenames: false
  verbose: true
