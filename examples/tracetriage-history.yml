# Save this as .github/workflows/tracetriage-history.yml. It keeps the repository's issues in the Actions cache.
# It is a file of its own because GitHub disables a workflow with a schedule after 60 days without a commit.
name: tracetriage history

on:
  push:
    branches: ["**"] # and so no tags
    paths: [.github/workflows/tracetriage-history.yml]
  schedule:
    - cron: "23 */6 * * *"
  workflow_dispatch:

permissions:
  actions: write # to delete older cache entries
  issues: write # to take deleted text out of the bot's comments, and for `wait_days`
  contents: read
  pull-requests: read
  discussions: read

jobs:
  history:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency: tracetriage-history
    steps:
      - uses: OWNER/tracetriage@main # the repository that you take tracetriage from; pin it to a commit
