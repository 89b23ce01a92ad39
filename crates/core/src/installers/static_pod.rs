//! A Pod that runs one of the components, as in `/etc/kubernetes/manifests`.

use crate::base::{Component, NodeRole, Span, limits};
use crate::catalog::EtcdRelease;
use crate::model::{Arg, Checked, Context, Document, Invocation, Mount, Origin, Rendered};
use crate::schema::Consumer;
use crate::syntax::{Excerpt, Node, shell};

pub const COMMAND_LINE: &str = "a command line";

pub fn run(context: &mut Context, documents: &[&Document]) -> Rendered {
    let mut rendered = Rendered::default();
    for document in documents {
        let spec = document.root.get("spec");
        for (container, component, items) in components(&document.root) {
            if !context.may_render(&[&document.root]) {
                return rendered;
            }
            let image = container.get("image");
            let tag =
                image.text().and_then(|image| image.split('@').next()?.rsplit('/').next()?.split_once(':'));
            let tag = Node { key: image.key, ..Node::string(image.span, tag.map_or("", |(_, tag)| tag)) };
            let target = context.target(&tag);
            let mut invocation = Invocation::new(component, NodeRole::ControlPlane, "a static Pod", target);
            invocation.ordering = "A Pod's flags arrive as written: `command`, then `args`.";
            invocation.args = items
                .iter()
                .map(|item| Arg::verbatim(item.text_or(""), Origin::Written, item.span))
                .collect();
            invocation.mounts = Some(Mount::all_of(container, spec.get("volumes")));
            (invocation.partial, invocation.is_running) = (document.partial, true);
            invocation.place = container.get("command").key.or(container.key);
            rendered.checked.push(if document.is_command_line {
                as_command_line(&mut invocation);
                Checked { name: format!("{component} command line"), ..Checked::new(document, target) }
            } else {
                document.check(context, target, Consumer::POD)
            });
            if component == Component::Etcd {
                invocation.program.etcd = tag
                    .set_text()
                    .map(|tag| EtcdRelease::of_tag(tag, target.minor()))
                    .or(invocation.program.etcd);
            }
            rendered.invocations.extend(context.within_budget(invocation));
        }
    }
    rendered
}

/// `ps` cuts long lines, so only one that holds the flags which sort last is taken to be whole.
fn as_command_line(invocation: &mut Invocation) {
    let has = |name: &str| invocation.args.iter().any(|arg| arg.name() == name);
    let is_whole = match invocation.program.component {
        Component::ApiServer => {
            has("etcd-servers") && has("service-account-issuer") && has("service-account-signing-key-file")
        }
        _ => has("kubeconfig"),
    };
    invocation.partial |= !is_whole;
    (invocation.installer, invocation.ordering) =
        (COMMAND_LINE, "These are the flags as the command line gives them.");
    (invocation.mounts, invocation.place) = (None, Span::NONE);
}

/// At least as many as reading the Pod's scripts gives.
pub fn words(pod: &Node) -> usize {
    let containers = pod.at("spec.containers").items().iter();
    let items = containers.flat_map(|one| one.get("command").items().iter().chain(one.get("args").items()));
    items.map(|item| item.text_or("").split_whitespace().count()).sum()
}

/// Each container that runs a component, with the items after the program's name.
pub fn components(pod: &Node) -> impl Iterator<Item = (&Node, Component, Vec<Node>)> {
    pod.at("spec.containers").items().iter().filter_map(|container| {
        let command = container.get("command").items();
        let mut items: Vec<Node> = command.iter().chain(container.get("args").items()).cloned().collect();
        if let Some(script) = items.iter().skip_while(|item| !item.is("-c")).nth(1) {
            let lines = shell::find(
                &Excerpt::standing_for(script.text_or("").to_owned(), script.span),
                limits::NODES,
            );
            items = lines.into_iter().flatten().next().map_or(items, |line| line.words);
        }
        let program = items
            .iter()
            .enumerate()
            .find_map(|(index, item)| Some((index + 1, Component::run_by(item.text()?)?)));
        let entry_point = || {
            container
                .get("image")
                .text()?
                .rsplit('/')
                .next()?
                .split([':', '@'])
                .next()
                .and_then(Component::run_by)
        };
        let (skipped, component) =
            program.or_else(|| command.is_empty().then(|| Some((0, entry_point()?)))?)?;
        items.drain(..skipped);
        Some((container, component, items))
    })
}
