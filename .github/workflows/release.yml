name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # It is built once, so that every archive holds the same bytes.
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - name: Check that the tag names this version
        run: cargo pkgid --locked liars-dice | grep -E "[#@]${GITHUB_REF_NAME#v}$"
      - run: crates/web/build --page-only
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: target/web/page/page

  archive:
    needs: page
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04, target: aarch64-unknown-linux-musl, packages: qemu-user }
          - { os: ubuntu-24.04, target: x86_64-pc-windows-gnu, packages: wine wine64 wine64-preloader gcc-mingw-w64-x86-64-win32 }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/rust
      - if: matrix.packages
        run: sudo apt-get update && sudo apt-get install --yes --no-install-recommends ${{ matrix.packages }}
      - uses: actions/download-artifact@v4
        with:
          name: page
          path: target/page-for-archives
      - run: LIARS_DICE_PAGE=$PWD/target/page-for-archives .ci/dist ${{ matrix.target }}
      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.target }}
          path: dist

  publish:
    needs: archive
    runs-on: ubuntu-24.04
    permissions:
      actions: write
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: archive-*
          merge-multiple: true
      - run: sha256sum liars-dice-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md." liars-dice-* SHA256SUMS
      # GitHub lets only a run on the default branch deploy to Pages, unless it is told otherwise.
      - run: gh workflow run pages.yml --raw-field "tag=$GITHUB_REF_NAME"
