# Builds and tests the program on three systems. A tag like v1.2.3 also drafts a release with the binaries.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { name: windows-x64, runner: windows-2025, target: x86_64-pc-windows-msvc }
          - { name: mac-apple-silicon, runner: macos-15, target: aarch64-apple-darwin }
          - { name: mac-intel, runner: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      CARGO_BUILD_TARGET: ${{ matrix.target }}
      # So that Windows needs no Visual C++ runtime installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # So that Linux needs no C library as new as the runner's.
      CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUSTFLAGS: -C target-feature=+crt-static
      PACKAGE: evenhand-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v5
        with: { persist-credentials: false }
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --target "$CARGO_BUILD_TARGET"
          rustup default stable
      - run: cargo test --locked --release
      - name: Pack the program with its manual
        run: |
          cargo install --locked --path . --root installed
          mkdir "$PACKAGE" packed
          cp -R installed/bin/* README.md LICENSE docs recipes "$PACKAGE"
          "$PACKAGE/evenhand" run playtest --games 1000 --out "$RUNNER_TEMP/trial"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$PACKAGE.zip" "$PACKAGE"
          else
            tar -czf "packed/$PACKAGE.tar.gz" "$PACKAGE"
          fi
      - uses: actions/upload-artifact@v7
        with: { name: "${{ matrix.name }}", path: packed, if-no-files-found: error }

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum evenhand-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes evenhand-* SHA256SUMS
