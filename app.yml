# The GitHub App's manifest, in Probot's shape. /setup registers an App from it, and `tracetriage doctor` checks one
# against it. A change here does not reach an App that already exists: edit that one on GitHub.

name: tracetriage
description: Reads the stack traces in new issues, recognises known problems and finds duplicates.

# Only the account that owns the App can install it.
public: false

default_events:
  - discussion # to follow answers at once
  - discussion_comment
  - issues
  - issue_comment
  - pull_request
  - push # to reload a changed config or CODEOWNERS
  - release # to know at once which version has a fix
  - repository # to follow a rename, a transfer or a change of visibility

default_permissions:
  issues: write # comments, reactions and labels
  contents: read # the config, CODEOWNERS, the docs, releases and the names of files
  pull_requests: read # their files, branches and merge commits; the bot does without it
  discussions: read # to search answered ones; the bot does without it
  metadata: read # the role of whoever gives a command
  members: read # to ping teams; it applies to organisations alone, and the bot does without it
