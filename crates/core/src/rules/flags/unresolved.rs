//! A flag whose value a placeholder hides.

use indoc::indoc;

use super::context::RuleContext;
use crate::diagnostic::{Code, Explanation, UncheckedKind};

pub fn check(context: &mut RuleContext) {
    for one in context.written().filter(|one| !one.is_known && one.arg.is_own()) {
        let message = format!("a placeholder hides the value of `--{}`, so it is not checked", one.name);
        let what = format!("the value of `--{}`, which has a placeholder", one.name);
        context.report(Code::Unresolved, one, message).hides(UncheckedKind::Value, what);
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "A value depends on something that is not in the input: a placeholder, an unset variable or a \
        patch. That value is not checked, and the real flags may differ from those shown.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfiguration
        patches: {directory: /etc/kubernetes/patches}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfiguration
    "},
};
