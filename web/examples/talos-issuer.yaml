machine:
  files:
  - path: /var/oidc/ca.crt
    op: create
    content: <certificate>
cluster:
  controlPlane:
    endpoint: https://cp.example.com:6443
  apiServer:
    extraArgs:
      service-account-issuer: https://oidc.example.com
      oidc-issuer-url: https://id.example.com
      oidc-client-id: kubernetes
      oidc-ca-file: /var/oidc/ca.crt
