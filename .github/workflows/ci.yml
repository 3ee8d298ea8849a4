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
      - uses: ./.github/rust
      - run: cargo test --locked

  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - uses: ./.github/rust
      - run: sudo --preserve-env env "PATH=$PATH" .ci/run
