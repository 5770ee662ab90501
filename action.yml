name: Pocketto check
description: Lints plans and audits their state in a sandbox, annotates the pull request and summarises progress

inputs:
  paths:
    description: Folders or files to check, one on a line. By default, the whole checkout.
    default: ""
  disable:
    description: Rules to turn off, as ids joined with commas.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26.8"
        cache: false

    # Built in the action's own folder, so that nothing of the checkout takes part.
    - name: Build Pocketto
      shell: bash
      run: GOWORK=off go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/pocketto" ./host/cmd/pocketto

    - name: Check
      shell: bash
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_DISABLE: ${{ inputs.disable }}
      run: |
        args=()
        if [[ -n $CHECK_DISABLE ]]; then args+=(--disable "$CHECK_DISABLE"); fi
        args+=(--)
        while IFS= read -r path; do
          if [[ -n $path ]]; then args+=("$path"); fi
        done <<<"$CHECK_PATHS"
        # The second run gives the verdict.
        "$RUNNER_TEMP/pocketto" check --sandbox --format markdown "${args[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null || true
        "$RUNNER_TEMP/pocketto" check --sandbox --format github "${args[@]}"
