name: Rust
description: Installs the Rust that releases are built with. Another gives the page other bytes.
runs:
  using: composite
  steps:
    - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      shell: bash
