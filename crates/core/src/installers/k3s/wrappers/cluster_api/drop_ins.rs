//! The items of `files`, and the commands, that write to `config.yaml` or its drop-ins.

use crate::base::Order;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::k3s::config::Config;
use crate::installers::k3s::file::as_typed;
use crate::installers::k3s::kinds::{CONFIG, split_path};
use crate::installers::k3s::render::checked;
use crate::installers::k3s::wrappers::node::report_omissions;
use crate::model::{Context, Document, Rendered};
use crate::secrets::stand_in;
use crate::syntax::{Node, yaml};

/// Takes the program's own files out of `files`, and merges them over the provider's settings.
pub fn merge(context: &mut Context, config: &mut Config, files: &mut Vec<HostFile>) -> Rendered {
    let folder = format!("/etc/rancher/{}/", config.release.distribution.program());
    let is_own = |file: &mut HostFile| split_path(&file.path).is_some_and(|(own, _)| own == folder);
    let mut own: Vec<HostFile> = files.extract_if(.., is_own).collect();
    own.order_by(|one, other| one.path.cmp(&other.path));
    let mut rendered = Rendered::default();
    for (index, file) in own.iter().enumerate() {
        let loss = if file.path.strip_prefix(&folder) == Some("config.yaml") {
            Some((
                "the provider writes its own `config.yaml` over it",
                "write it to `config.yaml.d/` instead",
            ))
        } else {
            let is_repeated = own.get(index + 1).is_some_and(|next| next.path == file.path);
            is_repeated.then_some(("a later file has the same path", "give each file its own name"))
        };
        let roots = read(context, file, &mut config.is_partial);
        let (path, problems) = (file.item.get("path"), &mut context.problems);
        if let Some((reason, help)) = loss {
            problems
                .at(Code::IgnoredField, path, format!("this file has no effect, because {reason}"))
                .help(help);
            for entry in roots.iter().flatten().flat_map(Node::entries) {
                config.discard(entry.name.trim_end_matches('+'), as_typed(&entry.node), reason);
            }
            continue;
        }
        let Some(roots) = roots else {
            problems.not_checked(
                UncheckedKind::File,
                path.key,
                "a drop-in whose settings the input does not show",
            );
            config.is_partial = true;
            continue;
        };
        let distribution = config.release.distribution;
        for root in roots.iter().skip(1).filter(|root| !root.is_null()) {
            let message = format!(
                "this document has no effect, because {distribution} reads only the first one in a file"
            );
            problems.add(Code::IgnoredField, root.key, message).help("remove the `---` above it");
        }
        match roots.first().filter(|root| !root.is_null()) {
            Some(root) if root.is_map() => {
                config.read_file(root, problems);
                let is_editable = file.item.get("encoding").set_text().is_none();
                let document = Document { is_editable, ..Document::new(&CONFIG, root.clone()) };
                rendered.checked.push(checked(&document, config.release));
            }
            Some(root) => {
                _ = problems.at(
                    Code::InvalidValue,
                    root,
                    config.release.will_not_start("a drop-in must be a map of settings"),
                )
            }
            None => {}
        }
    }
    rendered
}

/// `None` if the content is elsewhere, broken, or only a placeholder.
fn read(context: &mut Context, file: &HostFile, is_partial: &mut bool) -> Option<Vec<Node>> {
    let content = file.read(&context.sources, &mut context.problems, true)?;
    if !content.is_copied() {
        stand_in::report(&content, &mut context.problems);
    }
    let parsed = yaml::parse(&content, &mut context.problems);
    *is_partial |= report_omissions(&parsed, &mut context.problems);
    (parsed.whole && !parsed.documents.first().is_some_and(Node::is_unknown)).then_some(parsed.documents)
}

pub fn report_scripts(spec: &Node, problems: &mut Problems) {
    let user_data = spec.at("agentConfig.additionalUserData");
    let commands = spec.get("preRKE2Commands").or(spec.get("preK3sCommands")).items().iter();
    let contents = spec.get("files").items().iter().map(|file| file.get("content"));
    let scripts = contents.filter(|content| content.text_or("").starts_with("#!"));
    for script in
        commands.chain(scripts).chain([user_data.get("config")]).chain(user_data.get("data").children())
    {
        if ["rke2/config.yaml", "k3s/config.yaml"].iter().any(|path| script.text_or("").contains(path)) {
            problems.not_checked(
                UncheckedKind::File,
                script.key,
                "what this does to `config.yaml` or its drop-ins",
            );
        }
    }
}
