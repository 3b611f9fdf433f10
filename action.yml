name: tracetriage
description: Read the stack traces in new issues, recognise known problems and find duplicates. Needs no server.
branding:
  icon: git-merge
  color: purple

inputs:
  token:
    description: "A token with `issues: write`, `actions: write`, `contents: read`, `pull-requests: read` and `discussions: read`."
    default: ${{ github.token }}
  login:
    description: The account that the token acts as. Change it along with the token, to `your-app[bot]`.
    default: github-actions[bot]

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@a309ff8b426b58ec0e2a45f0f869d46889d02405 # v6.2.0
      with:
        python-version: "3.12"
        update-environment: false

    # Python finds its own library by itself only on GitHub's runners, hence LD_LIBRARY_PATH.
    - name: Install tracetriage
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$PYTHON" -m venv "$RUNNER_TEMP/tracetriage-venv"
        "$RUNNER_TEMP/tracetriage-venv/bin/pip" install --quiet --no-compile --no-deps -r requirements.txt .

    # The path is part of an entry's identity, so it is relative to the workspace, which differs between runners.
    # A self-hosted runner keeps its workspace, and a checkout could bring such a folder, so it is cleared first.
    - shell: bash
      run: rm -rf .tracetriage-data

    # An entry never changes, so each save has a key of its own, and the newest is restored.
    - id: history
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: .tracetriage-data
        key: tracetriage-2-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: tracetriage-2-

    - id: triage
      name: Triage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        GITHUB_TOKEN: ${{ inputs.token }}
        BOT_LOGIN: ${{ inputs.login }}
        DATA_DIR: .tracetriage-data
      run: |
        export LD_LIBRARY_PATH="${PYTHON%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$RUNNER_TEMP/tracetriage-venv/bin/tracetriage" action

    # Only a history run saves, and only once it has deleted the older entries. A failed import saves how far it came.
    - if: ${{ !cancelled() && steps.triage.outputs.save == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: .tracetriage-data
        key: ${{ steps.history.outputs.cache-primary-key }}

    - if: ${{ always() }}
      shell: bash
      run: rm -rf .tracetriage-data
