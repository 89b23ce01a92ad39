//! Lists the Kubernetes configuration that reaches a node in a form that is not checked.

use super::files::{embedded_kinds, starts_like_config};
use crate::base::{Component, Sources, limits};
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::static_pod::POD;
use crate::model::identify;
use crate::syntax::environment::{self, Form};
use crate::syntax::{Excerpt, Node, script, yaml};

/// For a file that has none of the kinds that are checked.
pub fn file(file: &HostFile, content: &Excerpt, roots: &[Node], problems: &mut Problems) {
    if let Some(what) = noun(content, roots).filter(|_| !file.path.ends_with(".sh")) {
        problems.not_checked(UncheckedKind::File, file.item.get("path").key, what);
    }
}

pub fn here_documents(spec: &Node, sources: &Sources, problems: &mut Problems) {
    // Whatever is wrong with them is not reported.
    let ignored = &mut Problems::default();
    let commands = spec.get("preKubeadmCommands").items().iter();
    for command in commands.filter(|command| command.text_or("").contains("<<")) {
        let text = Excerpt::inside(command, sources);
        let parts = script::parse(&text.text, limits::SCRIPT_WORDS).into_iter().flatten();
        for body in parts.filter_map(|part| part.here_document).map(|range| text.part(range)) {
            let roots = yaml::parse(&body, ignored).documents;
            let is_known = roots.iter().any(|root| identify(root, embedded_kinds()).is_some())
                || roots.is_empty() && starts_like_config(&body.text);
            if let Some(what) = is_known.then_some("Kubernetes configuration").or_else(|| noun(&body, &roots))
            {
                let first_line = body.span(0, body.text.lines().next().map_or(0, str::len));
                problems.not_checked(
                    UncheckedKind::Document,
                    first_line,
                    format!("{what} in a here-document"),
                );
            }
        }
    }
}

fn noun(content: &Excerpt, roots: &[Node]) -> Option<&'static str> {
    if roots.iter().any(|root| identify(root, [&POD]).is_some()) {
        return Some("a component's static Pod");
    }
    if content.text.starts_with("#!") {
        return None;
    }
    let (assignments, _) = environment::take(content, limits::SCRIPT_WORDS)?;
    let mut of_kubelet = assignments.iter().filter(|one| one.component() == Some(Component::Kubelet));
    of_kubelet.any(|one| one.form != Form::Script).then_some("an environment file with the kubelet's flags")
}
