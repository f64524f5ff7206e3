# For a tag such as v0.2.0: a wheel and an archive for each platform and an sdist, on a draft release and on PyPI,
# and the crates. docs/releasing.md says what the owner must set up once.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out wheels
      - name: Try the wheel, and archive its binary
        run: |
          python3 -m pip install --no-index --target installed wheels/*.whl
          mkdir -p "skillbake-$TARGET" archives
          cp installed/*/skillbake{,.exe} "skillbake-$TARGET" 2>/dev/null || true
          "skillbake-$TARGET/skillbake" check --deny-warnings
          cp README.md LICENSE-* "skillbake-$TARGET"
          case $TARGET in
            *windows*) 7z a "archives/skillbake-$TARGET.zip" "skillbake-$TARGET" ;;
            *) tar -czf "archives/skillbake-$TARGET.tar.gz" "skillbake-$TARGET" ;;
          esac
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: |
            wheels
            archives
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx run 'maturin>=1.8,<2' sdist --out dist/wheels
      - uses: actions/upload-artifact@v6
        with:
          name: sdist
          path: dist
          if-no-files-found: error

  crates:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [build, sdist]
    runs-on: ubuntu-latest
    environment: crates
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid -p skillbake | sed 's/.*[@#]//')"
      - run: bash .ci/pin-rust
      - run: cargo test --locked
      - run: bash .ci/publish
        env:
          CARGO_REGISTRY_TOKEN: ${{ secrets.CARGO_REGISTRY_TOKEN }}

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: crates
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
          skip-existing: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes wheels/*.whl wheels/*.tar.gz archives/*
