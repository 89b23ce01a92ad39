//! A document whose `kind` is a typo for one that kubeargs reads.

use indoc::indoc;

use super::formats;
use crate::diagnostic::wording::{nearest, quote};
use crate::diagnostic::{Code, Explanation, Problems, Remedy};
use crate::model::{group_of, header};
use crate::syntax::Node;

pub fn check(root: &Node, problems: &mut Problems) {
    let (kind, api_version) = (header(root, "kind"), header(root, "apiVersion"));
    let name = kind.text_or("");
    let group = api_version.known_text().map_or("", group_of);
    let in_group =
        formats::kinds().filter(|kind| kind.schema.is_some() && !group.is_empty() && kind.group == group);
    if let Some(near) = nearest(name, in_group.map(|kind| kind.name)).filter(|near| *near != name) {
        let problem = problems.at(
            Code::IgnoredField,
            kind,
            format!("there is no kind {}, so this document has no effect", quote(name)),
        );
        problem.help(format!("did you mean `{near}`?")).remedy(Remedy::replace(kind.span, name, near));
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "This is accepted, but has no effect. Examples are a document with a misspelt `kind`, and a patch \
        that matches nothing.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfigurations
        ---
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: InitConfiguration
        ---
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
    "},
};
