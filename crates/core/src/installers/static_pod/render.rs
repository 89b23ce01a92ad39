//! Takes each component's flags as they are written.

use super::pod::components;
use super::{CONSUMER, ID};
use crate::base::{Component, NodeRole, Span};
use crate::catalog::EtcdRelease;
use crate::model::{
    Arg, Checked, CommandLine, Context, Document, EtcdEnvironment, InstallerId, Invocation, Mount, NodeEntry,
    Origin, Rendered, node_identity,
};
use crate::syntax::Node;

const COMMAND_LINE: InstallerId = InstallerId("a command line");

const ENDPOINT_ANNOTATIONS: [&str; 2] = [
    "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint",
    "kubeadm.kubernetes.io/etcd.advertise-client-urls",
];

pub fn render_all(context: &mut Context, documents: &[&Document]) -> Rendered {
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
            let mut invocation = Invocation::new(component, NodeRole::ControlPlane, ID, target);
            invocation.ordering = "A Pod's flags are passed as written: `command`, then `args`.";
            invocation.args = items
                .iter()
                .map(|item| Arg::verbatim(item.text_or(""), Origin::Written, item.span))
                .collect();
            invocation.mounts = Some(Mount::all_of(container, spec.get("volumes")));
            invocation.environment = container.get("env").items().to_vec();
            let annotations = document.root.at("metadata.annotations");
            let endpoint = ENDPOINT_ANNOTATIONS.iter().find_map(|name| annotations.get(name).known_text());
            invocation.endpoint = endpoint.map(str::to_owned);
            invocation.setup.pod = document.root.at("metadata.name").text().map(str::to_owned);
            (invocation.partial, invocation.is_running) = (document.partial, true);
            // The kubelet restarts a container that fails either of these.
            let probes = ["livenessProbe.httpGet", "startupProbe.httpGet"].map(|path| container.at(path));
            invocation.has_anonymous_probes =
                probes.iter().any(|probe| probe.is_map() && probe.get("httpHeaders").is_null());
            invocation.place = container.get("command").key.or(container.key);
            invocation.entry = entry(document, &invocation);
            rendered.checked.push(if document.is_command_line {
                as_command_line(&mut invocation);
                Checked { name: format!("{component} command line"), ..Checked::new(document, target) }
            } else {
                document.check(context, target, CONSUMER)
            });
            if component == Component::Etcd {
                invocation.etcd_environment = match document.is_command_line {
                    true => items.first().map(|first| EtcdEnvironment::unseen(first.span)),
                    false => EtcdEnvironment::of_container(container),
                };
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

fn entry(document: &Document, invocation: &Invocation) -> NodeEntry {
    let (root, component) = (&document.root, invocation.program.component);
    let owners = root.at("metadata.ownerReferences").items();
    // A DaemonSet names its Pods after itself.
    let is_static = owners.iter().all(|owner| owner.get("kind").is("Node"))
        && (component != Component::Proxy || !owners.is_empty());
    let roles = match (document.is_command_line, is_static) {
        (true, _) => "Command line",
        (_, true) => "Static Pod",
        _ => "Pod",
    };
    // The kubelet appends the node's name to a static Pod's own.
    let suffix = document.name().and_then(|name| name.strip_prefix(component.as_str())?.strip_prefix('-'));
    let name = root.at("spec.nodeName").set_text().or(suffix.filter(|_| is_static));
    let flags = CommandLine::parse(invocation).values();
    let host =
        flags.get(node_identity::name_flag(Component::Kubelet)).and_then(|names| names.last().cloned());
    let detail = host.or_else(|| node_identity::address(&flags).map(str::to_owned));
    NodeEntry { detail, ..NodeEntry::new(roles, name, root.span.or(invocation.place)) }
}

/// `ps` truncates long lines, so a line counts as complete only if it has the flags that sort last.
fn as_command_line(invocation: &mut Invocation) {
    let has = |name: &str| invocation.args.iter().any(|arg| arg.name() == name);
    let is_whole = match invocation.program.component {
        Component::ApiServer => {
            has("etcd-servers") && has("service-account-issuer") && has("service-account-signing-key-file")
        }
        _ => has("kubeconfig"),
    };
    invocation.partial |= !is_whole;
    invocation.is_command_line = true;
    (invocation.installer, invocation.ordering) = (COMMAND_LINE, "The flags are in command-line order.");
    (invocation.mounts, invocation.place) = (None, Span::NONE);
}
