# Checks the tool when it or one of its dependencies changes. Started by hand, it also checks
# `common` and the solutions.
name: Tool

on:
  push:
    branches: [main]
    paths: [scripts/**, Cargo.lock, .ci/**, .github/workflows/tool.yml]
  pull_request:
    paths: [scripts/**, Cargo.lock, .ci/**, .github/workflows/tool.yml]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # A new problem also changes Cargo.lock, but only adds a local package, which has no checksum.
  # This job spares such a push the long checks.
  changes:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      tool: ${{ steps.compare.outputs.tool }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - id: compare
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.before }}
        run: |
          if git diff --quiet "$BASE" HEAD -- scripts .ci .github/workflows/tool.yml &&
            git diff --quiet -G'^(checksum|source) = ' "$BASE" HEAD -- Cargo.lock; then
            echo tool=unchanged >>"$GITHUB_OUTPUT"
          fi

  check:
    needs: changes
    if: needs.changes.outputs.tool != 'unchanged'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt --no-self-update
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run ${{ github.event_name == 'workflow_dispatch' && 'all' || 'tool' }}
