# Checks the tool on three systems. Started by hand, it also checks `common` and the solutions.
name: Tool

# A push to `main` is left out, because that is how a solver takes an update.
on:
  push:
    branches: [tool/**]
  pull_request:
    paths: [scripts/**, .ci/**, .github/workflows/tool.yml]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt --no-self-update
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
      - run: bash .ci/run ${{ github.event_name == 'workflow_dispatch' && 'all' || 'tool' }}
