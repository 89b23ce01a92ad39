//! Merges `extraArgs` into a component's defaults, by the policy that Talos has for each flag.

use std::collections::{HashMap, HashSet};

use super::defaults::Defaults;
use super::kinds::MAIN;
use crate::base::{Component, Order, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Remedy};
use crate::installers::written::Written;
use crate::model::{Arg, Context, Invocation, Origin};
use crate::syntax::{Entry, Node};

pub fn merge(defaults: &Defaults, invocation: &mut Invocation, context: &mut Context) {
    let (config, release) = (defaults.config, defaults.config.release);
    let of_facts =
        |category| Vec::from_iter(defaults.facts(category).into_iter().flat_map(|fact| defaults.args(fact)));
    let (mut args, forced) = (of_facts("default"), of_facts("forced"));
    let [additive, denied, refused] =
        ["additive", "denied", "refused"].map(|category| defaults.facts(category));
    let (settings, mut own) = (config.settings(defaults.keys), Vec::new());
    for entry in settings.get("extraArgs").entries() {
        let (name, mut written) = (&*entry.name, values(entry));
        let is_refused = refused.iter().any(|fact| name.starts_with(fact.name));
        if is_refused || denied.iter().any(|fact| fact.name == name) {
            report_denied(defaults, entry, is_refused, context);
            invocation
                .dropped
                .extend(written.into_iter().map(|arg| arg.dropped("Talos does not allow this flag")));
            continue;
        }
        if forced.iter().any(|arg| arg.name() == name) {
            invocation
                .overridden
                .extend(written.into_iter().map(|arg| arg.dropped("Talos sets this flag last")));
            continue;
        }
        if entry.node.is_map() || entry.node.is_list() && !release.takes_lists() {
            continue;
        }
        let old: Vec<Arg> = args.extract_if(.., |arg| arg.name() == name).collect();
        if additive.iter().any(|fact| fact.name == name) {
            own.push(added(entry, &written, old.first(), release.takes_lists()));
            invocation.replaced.extend(old);
        } else if release.takes_lists() && entry.node.items().is_empty() && entry.node.set_text().is_none() {
            if name == "service-account-issuer" && !old.is_empty() {
                let message = "kube-apiserver will not start, because an empty value removes `--service-account-issuer`";
                context.problems.at(Code::InvalidFlagValue, &entry.node, message);
            } else if let Some(default) = old.first() {
                let message = format!("this empty value removes Talos's default {}", quote(&default.text));
                let problem = context.problems.at(Code::DefaultReplaced, &entry.node, message);
                problem
                    .note(release.reason(&context.sources))
                    .help("write a value, or delete it to keep the default");
            }
            let reason = "from Talos 1.13, an empty value removes the flag, and its default too";
            invocation.dropped.extend(written.into_iter().map(|arg| arg.dropped(reason)));
        } else {
            if let (Some(first), [default]) = (written.first_mut(), &old[..])
                && first.text != default.text
            {
                first.notes.push(format!("replaces the default {}", default.value()));
            }
            invocation.replaced.extend(old);
            own.append(&mut written);
        }
    }
    args.extend(own.into_iter().zip(0..).map(|(arg, rank)| Arg { rank, ..arg }).chain(forced));
    args.order_by(|one, other| (one.name(), one.rank).cmp(&(other.name(), other.rank)));
    let first =
        defaults.facts("first").into_iter().map(|fact| Arg::verbatim(fact.name, Origin::Default, Span::NONE));
    invocation.args = first.chain(args).collect();
    for hidden in [settings, settings.get("extraArgs")].into_iter().filter(|node| node.is_unknown()) {
        invocation.args.push(Arg::verbatim(hidden.text_or(""), Origin::Written, hidden.span));
    }
    record_lost(defaults, invocation);
}

/// One flag for each item of a list, or else one.
fn values(entry: &Entry) -> Vec<Arg> {
    let arg = |value: &Node| Arg::written(&entry.name, entry.node.key, value.text_or(""), value.span);
    match entry.node.items() {
        [] => vec![arg(&entry.node)],
        items => items.iter().map(arg).collect(),
    }
}

/// The default's items, and then the written ones that it lacks. From 1.13, Talos also drops empty and repeated items.
fn added(entry: &Entry, written: &[Arg], default: Option<&Arg>, is_tidied: bool) -> Arg {
    let mut items: Vec<&str> = default.iter().flat_map(|arg| arg.value().split(',')).collect();
    let mut seen: HashSet<&str> = items.iter().copied().collect();
    for item in written.iter().flat_map(|arg| arg.value().split(',')).map(str::trim) {
        let is_new = if is_tidied { !item.is_empty() && seen.insert(item) } else { !seen.contains(item) };
        if is_new {
            items.push(item);
        }
    }
    let mut arg = Arg::written(&entry.name, entry.node.key, &items.join(","), entry.node.span);
    arg.notes
        .extend(default.map(|default| format!("Talos adds your items to its default {}", default.value())));
    arg
}

fn report_denied(defaults: &Defaults, entry: &Entry, is_refused: bool, context: &mut Context) {
    let (release, component) = (defaults.config.release, defaults.keys.component);
    let (name, flag) = (&*entry.name, quote(&format!("--{}", entry.name)));
    let problem = if is_refused {
        release.reject(
            &mut context.problems,
            &entry.node,
            &format!("KubeAPIServerConfig does not allow {flag}"),
        )
    } else {
        let outcome = match component {
            Component::Proxy => "apply any of the bootstrap manifests".to_owned(),
            _ => format!("start or update {component}"),
        };
        let message =
            format!("the node will not {outcome}, because Talos does not allow {flag} in `extraArgs`");
        let problem = context.problems.at(Code::InvalidValue, &entry.node, message);
        problem
            .note("`talosctl validate` accepts it, and what is already running may last until the next boot")
    };
    problem
        .note(release.reason(&context.sources))
        .remedy(Remedy::Delete(entry.node.key, "Talos does not allow this flag"));
    problem.help(match name {
        _ if is_refused && name.starts_with("authorization") => "use KubeAuthorizerConfig documents instead",
        _ if is_refused => "use a KubeAuthenticationConfig document instead",
        "authorization-config" => "use `authorizationConfig` instead",
        "encryption-provider-config" => {
            "use `secretboxEncryptionSecret`, or from 1.14 a KubeEtcdEncryptionConfig"
        }
        "config" if component == Component::Kubelet => "use `extraConfig` instead",
        "config" => "use the field `config` instead",
        _ => "delete it",
    });
}

/// The flags that were written for this component, and that are not in the config once all patches are applied.
fn record_lost(defaults: &Defaults, invocation: &mut Invocation) {
    let (config, keys) = (defaults.config, defaults.keys);
    let flags = config.settings(keys).get("extraArgs").entries();
    let kept: HashMap<&str, &Node> = flags.iter().map(|entry| (&*entry.name, &entry.node)).collect();
    let field = format!("{}.extraArgs", keys.section);
    let mut is_replaced = false;
    let mut trees = Vec::new();
    // Backwards, to know for each tree whether a later operation replaces the whole map.
    for layer in config.layers.iter().rev() {
        for (at, (kind, root)) in layer.trees.iter().enumerate().rev() {
            trees.push((layer, kind, root, is_replaced));
            is_replaced |= layer.operations.get(at).is_some_and(|operation| operation.replaces(&field));
        }
    }
    let has_document = config.at(keys.document).get("kind").is_written();
    for (layer, kind, root, is_replaced) in trees.into_iter().rev() {
        let section = match *kind {
            _ if *kind == MAIN.name => keys.section,
            _ if *kind == keys.document => "",
            _ => continue,
        };
        let Written { args, dropped, is_map } = Written::at(root, &format!("{section}.extraArgs"));
        invocation.dropped.extend(dropped);
        if !is_map {
            invocation
                .dropped
                .extend(args.into_iter().map(|arg| arg.dropped("Talos takes a map of flags, not a list")));
        }
        for entry in root.at(section).get("extraArgs").surviving() {
            let lost = values(entry).into_iter().filter(|arg| !arg.value().is_empty());
            let (list, reason) = match kept.get(&*entry.name) {
                Some(winner) if winner.key == entry.node.key => continue,
                _ if has_document && *kind == MAIN.name => {
                    (&mut invocation.dropped, "the component's own document is used instead")
                }
                Some(winner) if winner.text().is_none() || winner.text() != entry.node.text() => {
                    let reason = match (layer.contains(winner.key), layer.operations.is_empty()) {
                        (false, _) => "a later patch sets it again",
                        (true, true) => "a later document sets it again",
                        (true, false) => "a later operation sets it again",
                    };
                    (&mut invocation.overridden, reason)
                }
                None if is_replaced => {
                    (&mut invocation.overridden, "a later operation replaces all of `extraArgs`")
                }
                _ => (&mut invocation.dropped, "a later change replaces or removes it"),
            };
            list.extend(lost.map(|arg| arg.dropped(reason)));
        }
    }
}
