//! Which of kind's fields a link may keep.

use crate::installers::kubeadm::kinds::CLUSTER;
use crate::model::Content::{Document, Harmless, Patch};
use crate::model::{Contents, OBJECT};

/// containerd's patches are left out, because they hold the logins of registries.
pub static CONTENTS: Contents = Contents::new(&[
    OBJECT,
    &[
        (Document(&CLUSTER), "kubeadmConfigPatches"),
        (Patch("kind"), "patch"),
        (
            Harmless,
            "apiServerAddress containerPath dnsSearch featureGates.* group hostPath image ipFamily kubeProxyMode \
             listenAddress podSubnet propagation protocol role runtimeConfig.* serviceSubnet version",
        ),
    ],
]);
