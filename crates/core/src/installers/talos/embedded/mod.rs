//! The components' files that Talos writes from fields of the config. talosctl checks none of them.

mod admission;
mod authorization;
mod encryption;

use super::config::Config;
use super::decode::{explain_boolean_words, map_children};
use super::defaults;
use super::kinds::{AUDIT_FILE, AUTHENTICATION_FILE, KUBELET_FILE, PROXY_FILE, SCHEDULER_FILE};
use crate::base::{Component, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Remedy, UncheckedKind};
use crate::installers::cluster_api;
use crate::installers::host_file::HostFile;
use crate::model::{Arg, Context, Document, Invocation, Kind, Rendered, VersionedKind};
use crate::rules::files::kinds::FILE_FLAGS;
use crate::rules::files::{self, REJECTS, component_config};
use crate::schema::Consumer;
use crate::syntax::{Entry, Node};

const DROPPED: Option<&str> = Some("Talos silently drops it");

/// `rendered` has the config's commands.
pub fn check(config: &Config, rendered: &mut Rendered, context: &mut Context) {
    let first = context.problems.all.len();
    let mut files =
        Files { config, invocations: &rendered.invocations, context, rendered: Rendered::default() };
    files.of_components();
    if !config.is_worker() {
        files.audit_policy();
        files.admission();
        files.authorization();
        files.authentication();
        files.encryption();
    }
    let mut embedded = files.rendered;
    // A fix has to edit the config's own tree, and not one that was put together here.
    embedded.checked.iter_mut().for_each(|checked| checked.document.is_editable = false);
    let last = context.problems.all.len();
    explain_boolean_words(&mut context.problems.all[first.min(last)..], &context.sources);
    let target = config.target(Component::ApiServer, context);
    let on_host = HostFile::all(config.at("machine.files"));
    let (on_host, mut loaded) =
        cluster_api::files::check(context, on_host.iter(), target, &rendered.invocations);
    loaded.append(&mut embedded.loose_files);
    rendered.load(&loaded);
    rendered.append(embedded);
    rendered.append(on_host);
}

struct Files<'a, 'c> {
    config: &'a Config<'a>,
    invocations: &'a [Invocation],
    context: &'a mut Context<'c>,
    rendered: Rendered,
}

/// The fields under the header that Talos gives them. A tree without a span is the part that a JSON patch shows.
fn with_header(fields: &Node, (kind, api_version): VersionedKind, partial: bool) -> Document {
    let header = [("apiVersion", api_version), ("kind", kind.name)];
    let own = fields.entries().iter().filter(|entry| header.iter().all(|(name, _)| *name != &*entry.name));
    let entries =
        own.cloned().chain(header.map(|(name, value)| Entry::new(name, Node::string(fields.key, value))));
    let root = Node { key: fields.key, ..Node::of_entries(fields.span.or(fields.key), entries.collect()) };
    Document { partial: partial || fields.span.is_none(), ..Document::new(kind, root) }
}

fn list_under(name: &str, items: Vec<Node>, place: Span) -> Node {
    Node::map(place, [(name, Node::list(place, items))])
}

impl Files<'_, '_> {
    fn of_server(&mut self, document: &Document, consumer: Option<Consumer>) {
        let target = self.config.target(Component::ApiServer, self.context);
        let is_read = !self.is_replaced(document);
        let servers = if is_read { self.invocations } else { &[] };
        self.rendered.append(match consumer {
            Some(consumer) => files::check_as(self.context, document, target, servers, is_read, consumer),
            None => files::check(self.context, document, target, servers, is_read),
        });
    }

    /// For a file that the user wrote nothing of. It only serves comparisons.
    fn load_default(&mut self, document: &Document) {
        let target = self.config.target(Component::ApiServer, self.context);
        let problems = self.context.problems.all.len();
        let mut rendered = files::check(self.context, document, target, self.invocations, true);
        self.context.problems.all.truncate(problems);
        rendered.checked.clear();
        self.rendered.append(rendered);
    }

    /// The API server, and the flag that names a file of this kind.
    fn flag_for(&self, kind: &Kind) -> Option<(&Invocation, &Arg)> {
        let flag = FILE_FLAGS.iter().find(|file| file.kind == kind)?.flag;
        let server = self.invocations.iter().find(|one| one.program.component == Component::ApiServer)?;
        Some((server, server.args.iter().rfind(|arg| arg.name() == flag)?))
    }

    /// Reports it if the user's flag names another file.
    fn is_replaced(&mut self, document: &Document) -> bool {
        let Some((server, flag)) =
            self.flag_for(document.kind).filter(|(_, flag)| !flag.value().starts_with("/system/"))
        else {
            return false;
        };
        let on_host = server.host_path(flag.value());
        let is_in_input = server.setup.host_files.iter().any(|(path, _)| Some(path) == on_host.as_ref());
        let (name, span) = (flag.name().to_owned(), flag.name_span);
        let message = format!("this has no effect, because `--{name}` names another file");
        self.context.problems.add(Code::IgnoredField, document.root.key, message).related(span, "set here");
        if !is_in_input {
            self.context.problems.not_checked(
                UncheckedKind::File,
                span,
                format!("the file that `--{name}` names"),
            );
        }
        true
    }

    /// Talos fills in more fields, so these files are partial.
    fn of_components(&mut self) {
        let (config, release) = (self.config, self.config.release);
        let kubelet =
            map_children(config.at("KubeletConfig.config machine.kubelet.extraConfig"), &mut |name, node| {
                if defaults::facts(Component::Kubelet, "protected", release.minor)
                    .all(|fact| fact.name != name)
                {
                    return Some(node.clone());
                }
                let reason = format!("only Talos may set the kubelet's {}", quote(name));
                let problem = release.reject(&mut self.context.problems, node, &reason);
                problem.help("delete it").remedy(Remedy::Delete(node.key, "Talos sets this field itself"));
                None
            });
        let scheduler = Consumer {
            on_unknown: if release.has_kube_documents() { None } else { DROPPED },
            ..Consumer::strict("kube-scheduler will not start")
        };
        let proxy = Consumer {
            on_unknown: Some("it will be ignored, with only a warning in the log"),
            ..Consumer::strict("kube-proxy will not start")
        };
        for (fields, file, component, consumer) in [
            (
                &kubelet,
                KUBELET_FILE,
                Component::Kubelet,
                Consumer::strict("the node will not set up the kubelet"),
            ),
            (
                config.at("KubeSchedulerConfig.config cluster.scheduler.config"),
                SCHEDULER_FILE,
                Component::Scheduler,
                scheduler,
            ),
            (config.at("KubeProxyConfig.config"), PROXY_FILE, Component::Proxy, proxy),
        ] {
            if !fields.entries().is_empty() {
                let (document, target) =
                    (with_header(fields, file, true), config.target(component, self.context));
                let checked =
                    component_config::check_as(self.context, &document, target, self.invocations, consumer);
                self.rendered.checked.push(checked);
            }
        }
    }

    /// It is the only file whose header Talos leaves to the user.
    fn audit_policy(&mut self) {
        let policy = self.config.at("KubeAuditPolicyConfig.configuration cluster.apiServer.auditPolicy");
        if policy.entries().is_empty() {
            return;
        }
        let mut document = with_header(policy, AUDIT_FILE, self.config.is_excerpt);
        let kind = policy.get("kind");
        if kind.known_text().is_some_and(|name| name != AUDIT_FILE.0.name) {
            self.context.problems.at(
                Code::InvalidValue,
                kind,
                format!("{REJECTS}, because `kind` must be `Policy`"),
            );
        } else if policy.get("apiVersion").set_text().is_some() {
            document.root = Node { span: document.root.span, ..policy.clone() };
        } else if !document.partial {
            let message = format!("{REJECTS}, because this policy has no `apiVersion`");
            let problem = self.context.problems.at(Code::InvalidValue, policy, message);
            problem.help("add `apiVersion: audit.k8s.io/v1` and `kind: Policy`");
        }
        self.of_server(
            &document,
            Some(Consumer::strict("the node will not write the control plane's config files")),
        );
    }

    fn authentication(&mut self) {
        let fields = self.config.at("KubeAuthenticationConfig.configuration");
        // Talos 1.14 refuses the image of an older API server, which has its own warning.
        if fields.is_map() && self.config.target(Component::ApiServer, self.context).minor() < 32 {
            let what = "the authentication config, because Talos 1.14 does not run this Kubernetes release";
            self.context.problems.not_checked(UncheckedKind::Release, fields.key, what);
        } else if fields.is_map() {
            self.of_server(&with_header(fields, AUTHENTICATION_FILE, self.config.is_excerpt), None);
        }
    }
}
