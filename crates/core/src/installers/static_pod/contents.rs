//! Which of a Pod's fields a link may keep.

use crate::model::Content::{Command, Environment, Harmless, Script};
use crate::model::{Contents, OBJECT};

pub static CONTENTS: Contents = Contents::new(&[
    OBJECT,
    &[
        (Command, "command args"),
        (Script, "exec.command"),
        (Environment, "env"),
        (
            Harmless,
            "add configMapKeyRef.key dnsPolicy drop effect fieldPath host hostnames hostPath image imagePullPolicy \
             ip limits.* mountPath mountPropagation nodeName nodeSelector.* operator path preemptionPolicy \
             priorityClassName protocol requests.* restartPolicy schedulerName scheme secretKeyRef.key secretName \
             serviceAccountName subPath terminationMessagePath terminationMessagePolicy tolerations.key type \
             annotations.kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint \
             annotations.kubeadm.kubernetes.io/etcd.advertise-client-urls",
        ),
    ],
]);
