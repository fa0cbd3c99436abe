name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: ${{ matrix.python }}
          activate-environment: true
      - run: uv pip install -r requirements-dev.txt
      - run: for folder in packages/*; do uv pip install --no-deps --no-build-isolation -e "$folder"; done
      - run: ruff check . scripts/test
      - run: ruff format --check . scripts/test
      - run: pyright --pythonversion ${{ matrix.python }}
      - run: lint-imports
      - run: pytest

  real-packages:
    name: Real packages
    runs-on: ubuntu-latest
    timeout-minutes: 20
    env:
      PYTHON_DOCS_REAL_PACKAGES: .real-packages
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
      - run: python scripts/install_real_packages.py "$PYTHON_DOCS_REAL_PACKAGES"
      - run: pytest tests/packages

  # From its wheel, with only what it declares, so that a missing dependency or data file fails.
  alone:
    name: ${{ matrix.package }} alone
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        package: [docs-index-core, docs-index-builder, pypi-meta, python-docs-mcp-server]
    env:
      PACKAGE: ${{ matrix.package }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
          activate-environment: true
      - name: Build the wheels
        run: for folder in packages/*; do uv build --no-sources --out-dir dist "$folder"; done
      # The constraints make the siblings come from dist/, whatever an index holds under their names.
      - name: Install the package and its test tools
        run: |
          for wheel in "$PWD"/dist/*.whl; do
            name=$(basename "$wheel")
            echo "${name%%-*} @ file://$wheel"
          done > siblings.txt
          uv pip install --no-sources -c siblings.txt -c requirements-dev.txt \
            --group "packages/$PACKAGE/pyproject.toml:test" dist/"${PACKAGE//-/_}"-*.whl
      - run: pytest
        working-directory: packages/${{ matrix.package }}

  lowest:
    name: Lowest allowed dependencies
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          python-version: "3.11"
          activate-environment: true
      - run: uv sync --resolution lowest-direct --all-packages --all-extras
      - run: pytest

  # The clients' own validators are large downloads, so pytest holds the same files to schemas instead.
  clients:
    name: The clients accept their packaging
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: npx --yes @anthropic-ai/claude-code plugin validate .
      - run: npx --yes @google/gemini-cli extensions validate .
      - run: npx --yes @anthropic-ai/mcpb validate scripts/bundle/manifest.json
