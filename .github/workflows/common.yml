# Runs the tests of `common` when it changes. It asks for no formatting, lints or documentation.
name: Common

on:
  push:
    paths: [common/**, .github/workflows/common.yml]
  pull_request:
    paths: [common/**, .github/workflows/common.yml]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo test --package common
