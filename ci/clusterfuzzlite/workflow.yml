# Long runs, which hand their inputs on through the workflow's artifacts. docs/workflows.md says
# how to switch it on.
#
# ClusterFuzzLite names a corpus's artifact after its target alone, and a run keeps only the first
# artifact of each name. So each run has one job: it either fuzzes or prunes.
name: ClusterFuzzLite

on:
  schedule:
    - cron: "0 2,8,14,20 * * *"
    - cron: "30 23 * * *"
  workflow_dispatch:

permissions: read-all

# A run starts from the newest corpus, so two at once would lose the inputs of one.
concurrency: clusterfuzzlite

env:
  PRUNES: ${{ github.event.schedule == '30 23 * * *' }}

jobs:
  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: rust
          sanitizer: address
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ secrets.GITHUB_TOKEN }}
          fuzz-seconds: ${{ env.PRUNES == 'true' && 900 || 10800 }}
          mode: ${{ env.PRUNES == 'true' && 'prune' || 'batch' }}
          sanitizer: address
          parallel-fuzzing: true
