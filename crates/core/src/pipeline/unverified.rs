//! A Kubernetes release that kubeargs has no data for.

use indoc::indoc;

use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::{Code, Explanation, Problems};

pub fn check(targets: &[Target], problems: &mut Problems) {
    for target in targets.iter().filter(|target| target.evidence() == Evidence::Unknown) {
        let nearest = target.minor().clamp(catalog::oldest_measured(), catalog::NEWEST_DOCUMENTED);
        let message =
            format!("kubeargs has no data for Kubernetes {}, so these results may be wrong", target.version);
        problems
            .add(Code::Unverified, target.span, message)
            .subject("release")
            .note(format!("the data for 1.{nearest} is used instead"));
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "kubeargs has incomplete data for this release, so it can't tell whether this works. Your \
        configuration may well be fine: check the release's reference pages.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.36.0
        apiServer:
          extraArgs:
          - {name: brand-new-flag, value: x}
    "},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.36.0
        apiServer:
          extraArgs:
          - {name: profiling, value: "false"}
    "#},
};
