//! Repeats of a flag whose order matters, and which the installer reorders.

use indoc::indoc;

use super::context::RuleContext;
use super::repeats::ISSUER;
use crate::base::Order;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::model::FlagUse;

pub fn check(context: &mut RuleContext, uses: &[&FlagUse]) {
    let given: Vec<&FlagUse> = uses.iter().copied().filter(|one| one.is_written()).collect();
    let mut meant = given.clone();
    meant.order_by_key(|one| one.arg.rank);
    let Some((first, real)) = meant.iter().zip(&given).find(|(a, b)| a.value != b.value) else { return };
    let component = context.line.program.component;
    let message = match first.arg.rank == meant[0].arg.rank && first.name == ISSUER {
        true => format!("{} will sign tokens instead of the issuer that you put first", quote(real.value)),
        false => {
            format!(
                "{component} will get the values of `--{}` in a different order than you wrote them",
                first.name
            )
        }
    };
    let ordering = context.line.invocation.ordering;
    let reason = context.line.invocation.target.reason(context.sources);
    let problem = context.report(Code::FlagReordered, meant[0], message);
    problem.related(real.arg.name_span, "this one moves up").note(ordering);
    problem.note(reason).remedy(Remedy::KeepAll(meant[0].arg.name_span));
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The component gets a repeated flag's values in a different order than you wrote them, and the \
        order matters. Many kubeadm releases sort them by value, so the wrong issuer may sign tokens.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.34.3
        apiServer:
          extraArgs:
          - {name: service-account-issuer, value: https://new.example}
          - {name: service-account-issuer, value: https://kubernetes.default.svc.cluster.local}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.34.4
        apiServer:
          extraArgs:
          - {name: service-account-issuer, value: https://new.example}
          - {name: service-account-issuer, value: https://kubernetes.default.svc.cluster.local}
    "},
};
