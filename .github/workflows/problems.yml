# Judges every problem on its committed cases. It asks for no formatting, lints or documentation.
name: Problems

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  judge:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install stable --profile minimal --no-self-update

      # The tool is built again only when its own files change. The key leaves out Cargo.lock,
      # because each new problem changes that file.
      - id: tool
        uses: actions/cache/restore@v6
        with:
          path: target/ps/pskit
          key: pskit-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('scripts/Cargo.toml', 'scripts/src/**', 'scripts/templates/**') }}
      - if: steps.tool.outputs.cache-hit != 'true'
        run: cargo build --profile ps --package pskit
      # It is saved now, so that a problem that fails does not cost the next push a build.
      - if: steps.tool.outputs.cache-hit != 'true'
        uses: actions/cache/save@v6
        with:
          path: target/ps/pskit
          key: ${{ steps.tool.outputs.cache-primary-key }}

      - run: target/ps/pskit test --allow-no-cases
