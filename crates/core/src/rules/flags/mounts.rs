//! A file flag that points to a path which is not mounted in the component's container.

use indoc::indoc;

use super::context::RuleContext;
use crate::base::go::text::{below, clean_path};
use crate::catalog::Repeat;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::placeholder;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    if !line.shows_all_args {
        return;
    }
    let Some(mounts) = line.invocation.mounts.as_ref() else { return };
    if mounts.iter().any(|mount| placeholder::is_in(&mount.path)) {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    for one in context
        .written()
        .filter(|one| one.is_known && one.arg.is_own() && one.facts.is_path())
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        if one.facts.repeat() == Repeat::LastWins && !seen.insert(&one.name) {
            continue;
        }
        for path in &one.paths() {
            let full = clean_path(&format!("/{}", path.trim()));
            let seen = mounts.iter().map(|mount| mount.path.as_str()).filter(|folder| !folder.is_empty());
            if seen.chain(["/dev", "/proc"]).any(|folder| below(&full, folder).is_some()) {
                continue;
            }
            let (component, shown) = (line.program.component, quote(path));
            let is_output = one.facts.is_output();
            let message = match is_output {
                true => format!(
                    "{shown} is not mounted, so what {component} writes there is lost when its container restarts"
                ),
                false => format!("{component} can't see {shown}, because nothing mounts it in its container"),
            };
            let problem = context.report(Code::UnmountedPath, one, message);
            match mounts.iter().find_map(|mount| {
                Some((mount, below(&full, &mount.host_path).filter(|_| !mount.host_path.is_empty())?))
            }) {
                Some((mount, rest)) => {
                    let inside = [&mount.path, rest].concat();
                    problem.related(mount.span, "it is mounted at a different path");
                    problem.help(format!("in the container the file is {}", quote(&inside)));
                    problem.remedy(Remedy::replace(one.value_span, path, &inside))
                }
                None if !path.trim().starts_with('/') => problem.help("use an absolute path"),
                None => {
                    let is_folder = one.name.ends_with("-dir");
                    problem.help("add a volume that mounts its directory");
                    problem.remedy(Remedy::Mount {
                        name: one.arg.name_span,
                        path: full,
                        is_folder,
                        is_output,
                    })
                }
            };
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "A flag names a path that the component's container can't see. A missing input file stops the \
        component, and an output file is lost with the container.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: oidc-ca-file, value: /etc/oidc/ca.crt}
          - {name: oidc-issuer-url, value: https://id.example}
          - {name: oidc-client-id, value: k8s}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: oidc-ca-file, value: /etc/kubernetes/pki/oidc.crt}
          - {name: oidc-issuer-url, value: https://id.example}
          - {name: oidc-client-id, value: k8s}
    "},
};
