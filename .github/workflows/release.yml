name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: Check that the tag is the version in Cargo.toml
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Check that Cargo.lock has that version
        run: rustup update stable && cargo +stable metadata --locked --format-version 1 >/dev/null

  cli:
    needs: version
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # On Linux, this builds in a container with an old glibc, so that the binary runs on old systems too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          rust-toolchain: stable
          args: --release --out wheels
      - name: Install the wheel and try it
        run: |
          python -m pip install --no-index --find-links wheels kubeargs
          kubeargs render web/examples/sorted-issuers.yaml
      - name: Pack the binary
        run: |
          mkdir release pack
          cp wheels/*.whl release
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/kubeargs* LICENSE pack
          chmod +x pack/kubeargs*
          tar -czf "release/kubeargs-$GITHUB_REF_NAME-$TARGET.tar.gz" -C pack .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: release

  site:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      - run: cargo xtask dist
      - run: mkdir release && tar -czf "release/kubeargs-$GITHUB_REF_NAME-site.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: release

  publish:
    needs: [cli, site]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum kubeargs-* >SHA256SUMS
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          IS_EARLY: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$IS_EARLY" kubeargs-* SHA256SUMS
