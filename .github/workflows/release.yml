name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: astral-sh/setup-uv@v7
        with:
          enable-cache: false
      - name: Check that the tag is the server's version
        run: |
          version=$(uv version --short --package python-docs-mcp-server)
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but python-docs-mcp-server is at $version."
            exit 1
          fi
      - name: Build the four packages
        run: for folder in packages/*; do uv build --no-sources --out-dir "dist/${folder#packages/}" "$folder"; done
      - name: Build the bundle and its listing
        run: python3 scripts/bundle --output dist/clients --repository "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v5
        with:
          name: dist
          path: dist/
          if-no-files-found: error

  libraries:
    needs: [checks, build]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    strategy:
      fail-fast: false
      matrix:
        package: [docs-index-core, docs-index-builder, pypi-meta]
    # PyPI allows one pending publisher for a repository, workflow and environment, so each has its own.
    environment: pypi-${{ matrix.package }}
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist/
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/${{ matrix.package }}
          # A library that has not changed keeps its version, and is already there.
          skip-existing: true

  # Its name on PyPI belongs to another program; see RELEASE.md.
  server:
    if: vars.PUBLISH_SERVER == 'true'
    needs: libraries
    runs-on: ubuntu-latest
    timeout-minutes: 10
    environment: pypi-python-docs-mcp-server
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist/
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: dist/python-docs-mcp-server

  github-release:
    needs: [checks, build]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v6
        with:
          name: dist
          path: dist/
      - run: gh release create "$GITHUB_REF_NAME" dist/clients/* --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
