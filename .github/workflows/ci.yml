name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  LIARS_DICE_NETWORK: loopback

jobs:
  platforms:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked
      - run: .ci/dist
      - uses: actions/upload-artifact@v4
        with:
          name: liars-dice-${{ matrix.os }}
          path: dist/*.tar.gz

  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # The public API is compared with that of the first release.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run
