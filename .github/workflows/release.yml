# A tag such as v0.1.0 makes a release. Started by hand, it only builds and tries the archives.
name: release
on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - run: rustup target add "$TARGET"
      - if: runner.os == 'Linux'
        run: sudo apt-get update -qq && sudo apt-get install -qq --yes musl-tools
      - run: .ci/archive "$TARGET"
      - if: runner.os == 'Linux'
        run: .ci/unpacked target/archives/*.tgz
      - if: runner.os != 'Linux'
        run: |
          mkdir unpacked
          tar -xzf target/archives/*.tgz -C unpacked --strip-components=1
          unpacked/judge doctor
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: target/archives/*.tgz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that the tag is the crate's version, as cargo binstall assumes
        run: test -f "judge-x86_64-unknown-linux-musl-$GITHUB_REF_NAME.tgz"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          repo=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          sha256sum -- *.tgz > SHA256SUMS
          cat > notes.md <<NOTES
          Unpack the archive for your system, or run the line below. Then run \`judge doctor\`.

              cargo binstall judge --git $repo --pkg-url '$repo/releases/download/v{ version }/{ name }-{ target }-v{ version }{ archive-suffix }'
          NOTES
          gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file notes.md ./*.tgz SHA256SUMS
