# Save this as .github/workflows/tracetriage.yml on the default branch, beside tracetriage-history.yml.
name: tracetriage

on:
  issues:
    types: [opened, edited, reopened, labeled, deleted, transferred]
  issue_comment:
    types: [created, edited, deleted]

permissions:
  actions: write # to have the cache replaced when text that it holds is deleted
  issues: write
  contents: read
  pull-requests: read
  discussions: read

jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # One run at a time for each issue is what keeps it to one comment.
    concurrency: tracetriage-${{ github.event.issue.number }}
    steps:
      - uses: OWNER/tracetriage@main # the repository that you take tracetriage from; pin it to a commit
