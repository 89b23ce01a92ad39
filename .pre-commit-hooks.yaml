- id: kubeargs
  name: kubeargs
  description: Checks the changed control-plane config. Needs kubeargs on the PATH.
  entry: kubeargs check --skip-unrelated
  language: system
  files: \.(ya?ml|json|tf|j2)$
  # Files that refer to each other must reach one process.
  require_serial: true
- id: kubeargs-repository
  name: kubeargs
  description: Checks every cluster, so that a change to a shared file is checked too. Needs kubeargs on the PATH.
  entry: kubeargs check . --skip-unrelated
  language: system
  files: \.(ya?ml|json|tf|j2)$
  pass_filenames: false
