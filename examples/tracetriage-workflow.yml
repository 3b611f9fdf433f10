# Save this as .github/workflows/tracetriage.yml on the default branch.
name: tracetriage

on:
  issues:
    types: [opened, edited, reopened, labeled]
  issue_comment:
    types: [created, edited]
  # These three fill the cache with the repository's history, and write nothing.
  push:
    paths: [.github/workflows/tracetriage.yml]
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  issues: write
  contents: read

jobs:
  triage:
    if: ${{ !github.event.issue.pull_request }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # One run at a time for each issue is what keeps it to one comment.
    concurrency: tracetriage-${{ github.event.issue.number || 'history' }}
    steps:
      - uses: OWNER/tracetriage@main # the repository that you take tracetriage from; pin it to a commit
