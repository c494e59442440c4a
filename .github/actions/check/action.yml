name: flightwake check
description: Fail when commits have outrun the flightwake record, and show reviewers the records of a pull request.

inputs:
  threshold:
    description: How many unrecorded commits make STATE stale. The default is 3.
    required: false
  base:
    description: Judge only the commits after this revision. On a pull request it is found unasked.
    required: false
  remote:
    description: Read the log from this URL, such as that of the fork that a pull request comes from.
    required: false

runs:
  using: composite
  steps:
    # The action's own checkout is the source, so the version that runs is the one that the workflow pins.
    - id: source
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/locate.sh"
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/flightwake
        key: git-flightwake-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.hash }}
    - shell: bash
      env:
        SOURCE: ${{ steps.source.outputs.path }}
        THRESHOLD: ${{ inputs.threshold }}
        BASE: ${{ inputs.base }}
        REMOTE: ${{ inputs.remote }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
