name: secperm
description: Explain which pods of a repository will fail on file permissions, bindings or admission.
inputs:
  args:
    description: The arguments of `kubectl secperm explain`, quoted as in a shell. Nothing in them is expanded.
    default: -R -f .
  fail-on:
    description: The severity that fails the step. One of error, warning, info and never.
    default: error
  sarif-file:
    description: Where to write the findings for code scanning too.
    default: ""
runs:
  using: composite
  steps:
  - shell: bash
    run: '"$GITHUB_ACTION_PATH/plugin/bin/github-action"'
    env:
      SECPERM_ARGS: ${{ inputs.args }}
      SECPERM_FAIL_ON: ${{ inputs.fail-on }}
      SECPERM_SARIF_FILE: ${{ inputs.sarif-file }}
