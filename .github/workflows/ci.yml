name: CI

on: [push, pull_request]

jobs:
  linux:
    runs-on: ubuntu-latest
    # Debian, for its Mesa and its Chromium.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        steps: [lint desktops, test sweep, optimised arm, features package, apps, web composers fuzz]
    env:
      UBO_TOOLS: /opt/ubo-tools
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - uses: actions/cache@v4
        with:
          path: |
            /usr/local/cargo/registry
            /opt/ubo-tools/bin
            /opt/ubo-tools/.crates*
            target
          key: ${{ matrix.steps }}-${{ hashFiles('**/Cargo.lock', '.ci/steps/install') }}
      - run: bash .ci/run install ${{ matrix.steps }}

  # These runners have no GPU, so the examples and the driver tests are only checked.
  desktops:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.os }}-${{ hashFiles('Cargo.lock') }}
      - run: cargo check --locked --workspace --all-targets
