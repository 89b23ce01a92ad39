//! The names in a ClusterConfiguration's `featureGates`.

use super::reject;
use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Problems};
use crate::installers::kubeadm::gates::GATES;
use crate::syntax::Node;

pub fn check(gates: &Node, target: Target, problems: &mut Problems) {
    let minor = target.minor();
    let current = || GATES.iter().filter(|(_, releases)| releases.contains(&minor)).map(|(name, _)| *name);
    for gate in gates.entries().iter().filter(|gate| !current().any(|name| name == &*gate.name)) {
        let known = GATES.iter().find(|(name, _)| *name == &*gate.name);
        let name = quote(&gate.name);
        if target.evidence() == Evidence::Unknown && (known.is_none() || minor < catalog::oldest_measured()) {
            problems
                .at(
                    Code::Unverified,
                    &gate.node,
                    format!("it is not known whether kubeadm {} has the feature gate {name}", target.version),
                )
                .subject(name);
            continue;
        }
        reject(problems, &gate.node, &format!("kubeadm 1.{minor} has no feature gate {name}")).subject(&name).help(
            match (known, nearest(&gate.name, current())) {
                (Some((_, releases)), _) if *releases.start() > minor => {
                    format!("it needs 1.{} or later", releases.start())
                }
                (Some((_, releases)), _) => format!("it exists up to 1.{}: delete it", releases.end()),
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => {
                    "this field is only for kubeadm's own feature gates; set a component's gates in its `feature-gates` flag"
                        .to_owned()
                }
            },
        );
    }
}
