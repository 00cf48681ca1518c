name: test
on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: rustup update stable --no-self-update && rustup default stable
      - id: build
        run: cargo test --locked --workspace --no-run
      - run: target/debug/judge doctor
      # A runner lacks some languages, whose tests would then fail instead of being skipped.
      - if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        run: CI=false cargo test --locked --workspace --no-fail-fast
      - if: ${{ !cancelled() && steps.build.outcome == 'success' }}
        name: Judge the example problems
        run: target/debug/judge
