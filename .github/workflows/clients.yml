# Clients change what they show a model without notice, so this takes their newest releases.
name: Real clients

on:
  schedule:
    - cron: "43 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  conversation:
    name: ${{ matrix.client }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        include:
          - { client: claude, package: "@anthropic-ai/claude-code" }
          - { client: gemini, package: "@google/gemini-cli" }
          - { client: codex, package: "@openai/codex" }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: astral-sh/setup-uv@v7
        with:
          enable-cache: false
      - run: npm install --global "${{ matrix.package }}"
      - name: Download all that the conversation needs
        run: |
          echo "UV_CACHE_DIR=$RUNNER_TEMP/uv" >> "$GITHUB_ENV"
          export UV_CACHE_DIR=$RUNNER_TEMP/uv PYTHON_DOCS_CACHE=$RUNNER_TEMP/cache
          uvx --from . python-docs-mcp-server build-index --versions 3.13
          uv venv --no-project --python 3.13 "$RUNNER_TEMP/environment"
          uv pip install --python "$RUNNER_TEMP/environment" httpx
      # Codex's sandbox needs user namespaces, which Ubuntu restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Play it, with no network but loopback
        run: |
          sudo unshare --net sh -c 'ip link set lo up && exec "$@"' sh \
            runuser --user "$USER" -- env PATH="$PATH" UV_CACHE_DIR="$UV_CACHE_DIR" \
            python scripts/conversations ${{ matrix.client }} --output "$RUNNER_TEMP/runs" \
            --environment "$RUNNER_TEMP/environment" --cache "$RUNNER_TEMP/cache"
      - if: failure()
        uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.client }}
          path: ${{ runner.temp }}/runs/*/requests.json
