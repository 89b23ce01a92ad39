//! A Kubernetes release that kubeargs has no data for.

use indoc::indoc;

use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::{Code, Explanation, Problems, UncheckedKind};

pub fn check(targets: &[Target], problems: &mut Problems) {
    for target in targets.iter().filter(|target| target.evidence() == Evidence::Unknown) {
        let nearest = catalog::nearest_known(target.minor());
        let message =
            format!("kubeargs has no data for Kubernetes {}, so these results may be wrong", target.version);
        problems
            .add(Code::Unverified, target.span, message)
            .subject("release")
            .note(format!("the data for 1.{nearest} is used instead"));
        let what = format!("what differs between Kubernetes 1.{nearest} and 1.{}", target.minor());
        problems.not_checked(UncheckedKind::Release, target.span, what);
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "kubeargs has incomplete data for this release, so it can't tell whether this works. Your \
        configuration may well be fine: check the release's reference pages.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.99.0
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.36.0
    "},
};
