apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata:
  name: shop
  namespace: fleet-default
spec:
  kubernetesVersion: v1.33.4+rke2r1
  rkeConfig:
    machineGlobalConfig:
      kube-apiserver-arg+:
        - event-ttl=2h
      kubelet-arg:
        - root-dir=/data/kubelet
    machineSelectorConfig:
      - machineLabelSelector:
          matchLabels:
            rke.cattle.io/worker-role: "true"
        config:
          kubelet-arg:
            - v=2
