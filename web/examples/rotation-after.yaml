apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
  - resources:
      - secrets
    providers:
      - aescbc:
          keys:
            - name: key2
              secret: YW4gZXhhbXBsZSwgbm90IGEga2V5OiBrZXkyLi4uLi4=
      - identity: {}
