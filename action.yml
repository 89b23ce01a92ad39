name: kubeargs
description: Checks Kubernetes control-plane config, and annotates each problem.

inputs:
  paths:
    description: The files and folders to check, one on each line, from the root of the workspace.
    default: .
  options:
    description: More options for `kubeargs check`, separated by spaces, such as `--deny-warnings`.
    default: ""

runs:
  using: composite
  steps:
    - name: Install kubeargs
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
    - name: Check
      shell: bash
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
