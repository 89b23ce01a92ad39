//! A Kubernetes release that kubeargs has no data for.

use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::{Code, Problems};

pub fn check(targets: &[Target], problems: &mut Problems) {
    for target in targets.iter().filter(|target| target.evidence() == Evidence::Unknown) {
        let nearest = target.minor().clamp(catalog::oldest_measured(), catalog::NEWEST_DOCUMENTED);
        let message =
            format!("there are no facts on Kubernetes {}, so these results may be wrong", target.version);
        problems.add(Code::Unverified, target.span, message).note(format!("1.{nearest} stands in for it"));
    }
}
