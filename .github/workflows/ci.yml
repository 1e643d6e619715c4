# Each job runs one command that also runs locally. docs/workflows.md lists them.
name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

env:
  BEFORE: ${{ github.event_name == 'push' && github.event.before || '' }}

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/rust
      - uses: actions/cache@v5
        with:
          path: ~/.cache/opproof
          key: tools-${{ hashFiles('.ci/run', 'adapters/**/requirements*.txt', '.github/actions/rust/action.yml') }}
      # .ci/run gets CPython 2.7 through it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  windows:
    runs-on: windows-2025
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/rust
      - run: cargo xtask ci tests conformance

  conformance:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/rust
      - run: ci/shard ${{ matrix.shard }} ${{ strategy.job-total }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: target/ci/shard-*.json
          if-no-files-found: error
          overwrite: true

  fuzz:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/rust
      # A cache cannot be written twice, so each run saves its own and starts from the newest.
      # This step comes after rust-cache, and so saves before that cleans `target/`.
      - uses: actions/cache@v5
        with:
          path: target/fuzz/kept
          key: fuzz-inputs-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-inputs-
      - run: cargo xtask fuzz --changed "$(ci/base "$BEFORE")" --time 120
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: findings
          path: |
            corpus/*/changes/
            corpus/*/regressions/
          overwrite: true

  review:
    needs: conformance
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: ./.github/actions/rust
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          merge-multiple: true
          path: target/ci
      - run: ci/summary "$(ci/base "$BEFORE")"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: report
          path: target/ci/report/
          overwrite: true
