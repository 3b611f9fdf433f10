name: tracetriage
description: Read the stack traces in new issues, recognise known problems and find duplicates. Needs no server.
branding:
  icon: git-merge
  color: purple

inputs:
  token:
    description: "A token with `issues: write` and `contents: read`."
    default: ${{ github.token }}
  login:
    description: The account that the token acts as. Change it along with the token, to `your-app[bot]`.
    default: github-actions[bot]

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install tracetriage
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/tracetriage-venv"
        "$RUNNER_TEMP/tracetriage-venv/bin/pip" install --quiet --no-compile --no-deps -r requirements.txt .

    # An entry never changes, so each save has a key of its own, and the newest is restored.
    - id: history
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/tracetriage-data
        key: tracetriage-1-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: tracetriage-1-

    - name: Triage
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        BOT_LOGIN: ${{ inputs.login }}
        DATA_DIR: ${{ runner.temp }}/tracetriage-data
      run: '"$RUNNER_TEMP/tracetriage-venv/bin/tracetriage" action'

    # Anyone can start a run for an issue, so those never save. A failed import saves how far it came.
    - if: ${{ !cancelled() && steps.history.outcome == 'success' && !startsWith(github.event_name, 'issue') }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/tracetriage-data
        key: ${{ steps.history.outputs.cache-primary-key }}
