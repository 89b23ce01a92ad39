- id: kubeargs
  name: kubeargs
  description: Checks Kubernetes control-plane config. Needs kubeargs on the PATH.
  entry: kubeargs check --skip-unrelated
  language: system
  files: \.(ya?ml|json|tf)$
