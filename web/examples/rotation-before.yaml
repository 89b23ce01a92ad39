apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources:
      - secrets
    providers:
      - aescbc:
          keys:
            - name: key1
              secret: YW4gZXhhbXBsZSwgbm90IGEga2V5OiBrZXkxLi4uLi4=
      - identity: {}
