//! The components' files that Talos writes from fields of the config. talosctl checks none of them.

use super::config::Config;
use super::decode::{explain_boolean_words, has_deletion, is_deletion, map_children};
use super::defaults;
use super::kinds::{
    AUDIT_FILE, AUTHENTICATION_FILE, ENCRYPTION_FILE, KUBELET_FILE, PROXY_FILE, SCHEDULER_FILE,
};
use crate::base::go::text::decode_base64;
use crate::base::{Component, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Remedy, UncheckedKind};
use crate::installers::cluster_api;
use crate::installers::host_file::HostFile;
use crate::model::{Context, Document, Invocation, Rendered, VersionedKind};
use crate::rules::files::kinds::{ADMISSION, AUTHORIZATION, POD_SECURITY};
use crate::rules::files::{self, REJECTS, component_config};
use crate::schema::Consumer;
use crate::syntax::edit::spell::{list, map, string};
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
        self.rendered.append(match consumer {
            Some(consumer) => {
                files::check_as(self.context, document, target, self.invocations, true, consumer)
            }
            None => files::check(self.context, document, target, self.invocations, true),
        });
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
                let reason = format!("it sets the kubelet's {} itself", quote(name));
                let problem = release.reject(&mut self.context.problems, node, &reason);
                problem.help("delete it").remedy(Remedy::Delete(node.key, "Talos sets this field itself"));
                None
            });
        let scheduler = Consumer {
            on_unknown: if release.minor < 14 { DROPPED } else { None },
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
        let mut document = with_header(policy, AUDIT_FILE, self.config.is_excerpt());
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

    fn admission(&mut self) {
        let config = self.config;
        let entries = config.at("cluster.apiServer.admissionControl").items().iter();
        let plugins: Vec<Node> =
            entries.chain(config.all("KubeAdmissionControlConfig")).map(|entry| self.plugin(entry)).collect();
        let enabled =
            config.at("KubeAPIServerConfig cluster.apiServer").at("extraArgs.enable-admission-plugins");
        let place = plugins.first().unwrap_or(enabled).key;
        let is_partial = !config.is_whole || config.at("cluster.apiServer.admissionControl").is_unknown();
        if !plugins.is_empty() || !is_partial && enabled.is_written() {
            let file = (&ADMISSION, "apiserver.config.k8s.io/v1");
            self.of_server(&with_header(&list_under("plugins", plugins, place), file, is_partial), None);
        }
    }

    /// A patch's PodSecurity entry is merged into that of the generated config.
    fn plugin(&mut self, entry: &Node) -> Node {
        let is_merged = !self.config.is_whole && entry.get("name").is("PodSecurity");
        if !entry.get("name").is_written() && entry.span.is_none() {
            let what = "this change, because the input does not show which admission plugin it is for";
            self.context.problems.not_checked(UncheckedKind::Value, entry.key, what);
        }
        let exempt = entry.at("configuration.exemptions.namespaces").items();
        let mut again = exempt.iter().filter(|namespace| namespace.is("kube-system"));
        let is_strategic = self.config.layers.iter().all(|layer| layer.operations.is_empty());
        let deletes = |(_, root): &(&str, Node)| {
            is_deletion(root) || has_deletion(root.at("cluster.apiServer.admissionControl"))
        };
        if let (Some(namespace), None) = (again.next(), again.next())
            && is_merged
            && is_strategic
            && self.config.at("machine.type").is_null()
            && !self.config.layers.iter().flat_map(|layer| &layer.trees).any(deletes)
        {
            let message =
                format!("{REJECTS} if this patches a generated config, which already exempts `kube-system`");
            let problem = self.context.problems.at(Code::SuspiciousValue, namespace, message);
            problem
                .note("the two lists are joined, and a namespace may appear only once")
                .help("leave it out");
        }
        map_children(entry, &mut |name, node| match name {
            "configuration" if is_merged && node.is_map() && !node.has_any(&["apiVersion"]) => Some(
                with_header(node, (&POD_SECURITY, "pod-security.admission.config.k8s.io/v1alpha1"), true)
                    .root,
            ),
            "configuration" if node.is_map() => Some(node.clone()),
            "name" => Some(node.clone()),
            _ => None,
        })
    }

    fn authorization(&mut self) {
        let config = self.config;
        let entries = config.at("cluster.apiServer.authorizationConfig").items().iter();
        let field = |name: &str, node: &Node| {
            (matches!(name, "name" | "type") || name == "webhook" && !node.entries().is_empty())
                .then(|| node.clone())
        };
        let mut authorizers: Vec<Node> = entries
            .chain(config.all("KubeAuthorizerConfig"))
            .map(|entry| map_children(entry, &mut { field }))
            .collect();
        let server = config.at("KubeAPIServerConfig").get("kind");
        let is_complete = config.is_whole && server.is_written();
        if authorizers.is_empty() && !is_complete {
            return;
        }
        let place = authorizers.first().unwrap_or(server).key;
        let is_partial = config.is_excerpt()
            || authorizers.iter().any(|one| one.span.is_none())
            || !config.is_whole && config.all("KubeAuthorizerConfig").next().is_some();
        for (at, of_type) in ["Node", "RBAC"].into_iter().enumerate() {
            if authorizers.iter().any(|one| one.get("type").is(of_type)) {
                continue;
            }
            if !is_complete {
                let text = |text: &str| Node::string(place, text);
                let added =
                    Node::map(place, [("type", text(of_type)), ("name", text(&of_type.to_lowercase()))]);
                authorizers.insert(at, added);
            } else if !authorizers.is_empty() {
                let message = format!("there will be no `{of_type}` authorizer, which the cluster relies on");
                let problem = self.context.problems.at(Code::DefaultReplaced, server, message);
                problem.help(format!("add a KubeAuthorizerConfig with `type: {of_type}`"));
            }
        }
        let is_alpha = config.target(Component::ApiServer, self.context).minor() < 30;
        let version =
            if is_alpha { "apiserver.config.k8s.io/v1alpha1" } else { "apiserver.config.k8s.io/v1beta1" };
        let document = with_header(
            &list_under("authorizers", authorizers, place),
            (&AUTHORIZATION, version),
            is_partial,
        );
        self.of_server(&document, Some(Consumer { on_unknown: DROPPED, ..Consumer::strict(REJECTS) }));
    }

    fn authentication(&mut self) {
        let fields = self.config.at("KubeAuthenticationConfig.configuration");
        if fields.is_map() {
            self.of_server(&with_header(fields, AUTHENTICATION_FILE, self.config.is_excerpt()), None);
        }
    }

    fn encryption(&mut self) {
        let config = self.config;
        let fields = config.at("KubeEtcdEncryptionConfig.config");
        if fields.is_map() {
            return self.of_server(
                &with_header(&with_hidden_keys(fields), ENCRYPTION_FILE, config.is_excerpt()),
                None,
            );
        }
        let (mut providers, mut place) = (Vec::new(), Span::NONE);
        for (provider, name) in [("secretbox", "key2"), ("aescbc", "key1")] {
            let secret = config.at(&format!("cluster.{provider}EncryptionSecret"));
            if secret.text().is_some() {
                let key = Node::map(
                    secret.key,
                    [("name", Node::string(secret.key, name)), ("secret", secret.clone())],
                );
                providers
                    .push(Node::map(secret.key, [(provider, list_under("keys", vec![key], secret.key))]));
                place = place.or(secret.key);
            }
        }
        if place.is_none() || !config.is_whole {
            return;
        }
        providers.push(Node::map(place, [("identity", map([]))]));
        let resources =
            Node::map(place, [("resources", list([string("secrets")])), ("providers", list(providers))]);
        let fields = with_hidden_keys(&list_under("resources", vec![resources], place));
        // Talos writes this file, so only its chains count.
        let (problems, checked) = (self.context.problems.all.len(), self.rendered.checked.len());
        self.of_server(&with_header(&fields, ENCRYPTION_FILE, false), None);
        self.context.problems.all.truncate(problems);
        self.rendered.checked.truncate(checked);
    }
}

/// Puts a placeholder wherever a key was stripped.
fn with_hidden_keys(node: &Node) -> Node {
    map_children(node, &mut |name, child| {
        Some(match name {
            "keys" => map_children(child, &mut |_, key| Some(with_hidden_secret(key))),
            _ => with_hidden_keys(child),
        })
    })
}

fn with_hidden_secret(key: &Node) -> Node {
    let secret = key.get("secret");
    let length = secret.text().and_then(decode_base64).map(|bytes| bytes.len());
    if !key.is_map() || secret.is_unknown() || matches!(length, Some(16 | 24 | 32)) {
        return key.clone();
    }
    let hidden = Entry::new("secret", Node::string(secret.key.or(key.key), "<secret>"));
    let others = key.entries().iter().filter(|entry| &*entry.name != "secret").cloned();
    Node { key: key.key, ..Node::of_entries(key.span, others.chain([hidden]).collect()) }
}
