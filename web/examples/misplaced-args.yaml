apiVersion: kubeadm.k8s.io/v1beta4
kind: ClusterConfiguration
kubernetesVersion: v1.34.3
apiServer:
  certSANs:
  - api.prod.example.com
extraArgs:
- name: anonymous-auth
  value: "false"
controllerManager:
  extraArgs:
  - name: terminated-pod-gc-threshold
    value: 100
