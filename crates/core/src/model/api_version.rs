//! Decides which `apiVersion` a document is read as, and whether the release can read it.

use indoc::indoc;

use super::{Context, Document, Kind, fragment, header};
use crate::catalog::{self, Evidence, Target};
use crate::diagnostic::wording::{one_of, quote};
use crate::diagnostic::{Code, Explanation, Problems};
use crate::schema::{Consumer, Field};

pub fn resolve(
    document: &Document,
    context: &mut Context,
    target: Target,
    consumer: Consumer,
) -> Option<&'static Field> {
    let versions = document.kind.schema?.versions(document.kind.name);
    let field = header(&document.root, "apiVersion");
    let version = match field.known_text() {
        Some(written) => versions.iter().find(|version| version.name == written),
        None => by_shape(document, versions, target, consumer),
    };
    if field.is_null()
        && let Some(version) = version
    {
        let article = if document.kind.name.starts_with(['A', 'E', 'I', 'U']) { "an" } else { "a" };
        fragment::report(
            document,
            &format!("{article} {} of `{}`", document.kind.name, version.name),
            &mut context.problems,
        );
    }
    if version.is_some_and(|version| is_readable(document.kind, version, target.minor())) {
        return version;
    }

    let written = version.map_or(field.text().unwrap_or_default(), |version| version.name);
    let reason = target.reason(&context.sources);
    let place = field.key.or(document.place());
    let is_retired = version.is_some() || (document.kind.is_served)(written, target.minor()) == Some(false);
    if target.evidence() == Evidence::Unknown && !consumer.has_fixed_schema && !is_retired {
        let message = format!("it is not known whether {} supports {}", target.version, quote(written));
        context.problems.add(Code::Unverified, place, message).subject(written).note(reason);
        return None;
    }
    let cause = match version {
        Some(_) => format!("Kubernetes {} can't read {}", target.version, quote(written)),
        None => format!("{} is not a supported version of {}", quote(written), document.kind.name),
    };
    let problem = context.problems.add(
        Code::UnsupportedVersion,
        place,
        format!("{}, because {cause}", consumer.rejects),
    );
    problem.subject(written);
    if !consumer.has_fixed_schema {
        problem.note(reason);
    }
    let usable: Vec<&str> = versions
        .iter()
        .filter(|version| is_readable(document.kind, version, target.minor()))
        .map(|version| version.name)
        .collect();
    if !usable.is_empty() {
        problem.help(format!("use {}", one_of(usable)));
    }
    None
}

pub fn is_readable(kind: &Kind, version: &Field, minor: u16) -> bool {
    (kind.is_served)(version.name, minor).unwrap_or_else(|| {
        version.releases.covers(minor)
            || minor > catalog::newest_measured() && version.releases.first() <= minor
    })
}

/// Decides by the form of the args. Without args, picks the newest version that fits best.
fn by_shape(
    document: &Document,
    versions: &'static [Field],
    target: Target,
    consumer: Consumer,
) -> Option<&'static Field> {
    if let (Some(is_newer), [older, newer]) = ((document.kind.has_newer_form)(&document.root), versions) {
        return Some(if is_newer { newer } else { older });
    }
    versions.iter().rev().min_by_key(|version| {
        let mut problems = Problems::default();
        document.check_as(&version.of, &mut problems, target, consumer);
        (!is_readable(document.kind, version, target.minor()), problems.all.len())
    })
}

pub const EXPLANATION: Explanation = Explanation {
    text: "This `apiVersion` does not exist, or the chosen Kubernetes release can't read it.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        kubernetesVersion: v1.30.3
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta3
        kind: ClusterConfiguration
        kubernetesVersion: v1.30.3
    "},
};
