//! Other documents in the Cluster's file. kind reads only the first one.

use super::generated::PATCHABLE;
use super::schema::CLUSTER;
use crate::diagnostic::{Code, Problems};
use crate::model::{Document, identify};
use crate::rules::files::kinds::SERVER_FILES;

pub fn check(cluster: &Document, problems: &mut Problems) {
    let Some((roots, index)) = &cluster.stream else { return };
    // A file of the API server is more likely a separate file that was pasted along with the Cluster.
    let is_expected = |first| identify(first, SERVER_FILES.iter().copied().chain([&CLUSTER])).is_some();
    if *index > 0 && !cluster.partial && !is_expected(&roots[0]) {
        let message =
            "kind reads only the first document in a file, and rejects the file unless that is the Cluster";
        problems
            .add(Code::SuspiciousValue, cluster.place(), message)
            .related(roots[0].key, "the first document")
            .help("keep the Cluster in a file of its own");
    }
    for later in
        roots[index + 1..].iter().filter_map(|root| identify(root, PATCHABLE.into_iter().chain([&CLUSTER])))
    {
        let message =
            "kind reads only the first document in a file, so this one has no effect on the cluster above";
        let problem = problems.add(Code::IgnoredField, later.place(), message);
        if later.is(&CLUSTER) {
            return;
        }
        problem.help("move it into the Cluster's `kubeadmConfigPatches`");
    }
}
