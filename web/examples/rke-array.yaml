kubernetes_version: v1.31.6-rancher1-1
nodes:
  - address: 192.0.2.10
    user: rke
    role: [controlplane, etcd, worker]
services:
  kube-api:
    extra_args_array:
      service-account-issuer:
        - https://oidc.prod.example.com
