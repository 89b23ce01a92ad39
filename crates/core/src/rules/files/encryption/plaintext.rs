//! Resources whose first provider is `identity`.

use indoc::indoc;

use crate::base::Span;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems};
use crate::model::Provider;

pub fn report(resources: &[&str], providers: &[(Span, Provider)], problems: &mut Problems) {
    let (Some((first, others)), Some((identity, _))) = (resources.split_first(), providers.first()) else {
        return;
    };
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let message = format!(
        "new writes of {}{more} are stored in plain text, because `identity` comes first",
        quote(first)
    );
    let problem = problems.add(Code::PlaintextProvider, *identity, message);
    if providers.len() > 1 {
        problem
            .note("the providers after it are used only for reading")
            .help("to encrypt, move `identity` to the end");
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "`identity` is the first provider for a resource, so new writes are stored in plain text. The \
        providers after it are used only for reading.",
    bad: indoc! {r#"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - identity: {}
          - kms: {apiVersion: v2, name: vault, endpoint: "unix:///run/kms.sock"}
    "#},
    good: indoc! {r#"
        apiVersion: apiserver.config.k8s.io/v1
        kind: EncryptionConfiguration
        resources:
        - resources: [secrets]
          providers:
          - kms: {apiVersion: v2, name: vault, endpoint: "unix:///run/kms.sock"}
          - identity: {}
    "#},
};
