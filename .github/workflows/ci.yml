name: CI

on: [push, pull_request]

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, for its Mesa and its Chromium.
    container: rust:1.95-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$PWD"
      - run: bash .ci/run
