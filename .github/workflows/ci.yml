# Each step is one command that also runs locally. docs/reviewing.md lists them.
name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  BASE: ${{ github.event.pull_request.base.sha || 'HEAD~1' }}

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - uses: Swatinem/rust-cache@v2
      - run: ci/shard ${{ matrix.shard }} ${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: target/ci/shard-*.json
          if-no-files-found: error

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: Swatinem/rust-cache@v2
      - run: cargo xtask fuzz --changed "$BASE" --time 120
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: regressions
          path: corpus/*/regressions/

  review:
    needs: conformance
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: Swatinem/rust-cache@v2
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
          path: target/ci
      - run: ci/summary "$BASE"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: report
          path: target/ci/report/
