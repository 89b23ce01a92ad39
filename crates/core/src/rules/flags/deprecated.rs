//! Flags that still work, but print a deprecation warning.

use indoc::indoc;

use super::context::RuleContext;
use crate::base::Component;
use crate::catalog::{Absence, NEWEST_DOCUMENTED, Program};
use crate::diagnostic::wording::list;
use crate::diagnostic::{Code, Explanation};

pub fn check(context: &mut RuleContext) {
    let program = context.line.program;
    for one in context.written().filter(|one| one.arg.is_own() && program.knows_deprecations()) {
        let Some(replacement) = one.facts.deprecated else { continue };
        let mut message = format!("`--{}` is deprecated in {}", one.name, program.title());
        let newest = Program::new(program.component, NEWEST_DOCUMENTED);
        if let Err(Absence::Removed { gone, .. }) = newest.flag(&one.name) {
            message += &format!("; it is removed in {}", program.release_name(gone));
        }
        let problem = context
            .report(Code::DeprecatedFlag, one, message)
            .subject(format!("{} {}", program.component, one.name));
        if program.component == Component::Kubelet && replacement == "config" {
            problem.help("set it in the KubeletConfiguration instead");
        } else if !replacement.is_empty() {
            problem.help(format!(
                "use {}",
                list(replacement.split(',').map(|flag| format!("`--{flag}`")), "or")
            ));
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The flag still works, but prints a warning. Once a later release removes it, the component will \
        not start.",
    bad: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: apiserver-count, value: "3"}
    "#},
    good: indoc! {r#"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        apiServer:
          extraArgs:
          - {name: endpoint-reconciler-type, value: lease}
    "#},
};
