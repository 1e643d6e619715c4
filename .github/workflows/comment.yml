# Posts the review that CI wrote as a comment on its pull request.
#
# This is the only workflow with a token that can write to pull requests. GitHub takes it from the
# main branch, and it checks out and runs nothing of the pull request's: the review is only text.
name: Comment

on:
  workflow_run:
    workflows: [CI]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: report
          path: ${{ runner.temp }}/report
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      # The event lists no pull request for a fork, and a number in the artifact could be forged.
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          HEAD: ${{ github.event.workflow_run.head_repository.owner.login }}:${{ github.event.workflow_run.head_branch }}
          COMMIT: ${{ github.event.workflow_run.head_sha }}
        run: |
          numbers=$(gh api --method GET "repos/$GH_REPO/pulls" --raw-field "head=$HEAD" \
            --jq '.[] | select(.head.sha == env.COMMIT) | .number')
          for number in $numbers; do
            gh pr comment "$number" --edit-last --create-if-none --body-file "$RUNNER_TEMP/report/review.md"
          done
