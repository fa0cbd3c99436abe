# The one place that tries python.org, and where the tests on real docs run.
name: Real docs

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  download-and-test:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.13"
          activate-environment: true
      - run: uv pip install -r requirements-dev.txt
      - run: for folder in packages/*; do uv pip install --no-deps --no-build-isolation -e "$folder"; done
      - name: Build an index of every version, as a user does
        run: |
          versions=$(python -c "from python_docs_mcp_server._settings import KNOWN_VERSIONS as v; print(*v, end='')")
          python-docs-mcp-server build-index --versions "${versions// /,}"
          python-docs-mcp-server validate-corpus
          for version in $versions; do python-docs-mcp-server show json.loads --version "$version"; done
      # A build falls back on other sources. This fails unless python.org itself has every version.
      - name: Download the official archives
        run: python scripts/download_corpus.py "$RUNNER_TEMP/corpus"
      - run: pytest tests/corpus
        env:
          PYTHON_DOCS_CORPUS: ${{ runner.temp }}/corpus
