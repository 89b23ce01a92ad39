//! "Keep all of these, in this order", by each route that an installer has. The first that works is taken.

use super::{Attempt, Site};
use crate::base::{Component, Source, Span};
use crate::catalog::{FlagFacts, Repeat};
use crate::diagnostic::wording::quote;
use crate::features::convert;
use crate::installers::config_spec_path;
use crate::model::{Arg, CommandLine, Family, Invocation, Origin, header};
use crate::pipeline::Analysis;
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};
use crate::syntax::edit::{Edit, hcl_value, pair};

pub const PATCH_FOLDER: &str = "/etc/kubernetes/patches";

/// What each command that has the flag must get after the fix.
pub struct Promise {
    written_at: Span,
    name: String,
    values: Vec<String>,
}

struct Repeats<'a> {
    site: &'a Site<'a>,
    component: Component,
    name: &'a str,
    /// As the user wrote them.
    entries: Vec<&'a Arg>,
    values: Vec<String>,
}

/// `defaults` are values of the installer's that are to come back.
pub fn attempts(site: &Site, at: Span, defaults: &[String]) -> Option<Vec<Attempt>> {
    let (invocation, own) = site
        .analysis
        .invocations
        .iter()
        .find_map(|one| Some((one, written(one).find(|arg| arg.name_span == at)?)))?;
    let (name, facts) = (own.name(), invocation.program.flag(own.name()).ok()?);
    let owner = site.up(site.flag_level() + 2)?;
    let mut entries: Vec<&Arg> =
        written(invocation).filter(|arg| arg.name() == name && owner.span.holds(arg.name_span)).collect();
    entries.sort_by_key(|arg| (arg.name_span, arg.value_span));
    // Rewriting a value that came from a variable would freeze it.
    let is_literal = |arg: &&Arg| {
        site.text.of(arg.value_span).contains(arg.value())
            && !site.text.lead(arg.value_span.start).contains("${")
            || arg.value().contains(['"', '\\', '\''])
    };
    entries.iter().all(is_literal).then_some(())?;
    let kept_defaults = invocation
        .args
        .iter()
        .filter(|arg| arg.origin == Origin::Default && arg.name() == name)
        .map(|arg| arg.value().to_owned());
    let own_values = entries.iter().map(|arg| arg.value().to_owned()).filter(|value| !value.is_empty());
    let mut values: Vec<String> = match name {
        "authorization-mode" | "enable-admission-plugins" => {
            defaults.iter().cloned().chain(own_values).collect()
        }
        _ => own_values.chain(defaults.iter().cloned()).chain(kept_defaults).collect(),
    };
    values.dedup();
    let repeats = Repeats { site, component: invocation.program.component, name, entries, values };
    if facts.repeat() == Repeat::LastWins || repeats.values.len() < 2 {
        return Some(vec![Attempt::new(
            "Delete the entry that has no effect",
            repeats.delete(repeats.entries.split_last()?.1)?,
        )]);
    }
    let routes = [
        splits_on_commas(facts).then(|| repeats.joined()).flatten(),
        repeats.map_and_array(),
        repeats.as_list(),
        repeats.by_patch(),
    ];
    let promise = || Some(Promise { written_at: at, name: name.to_owned(), values: repeats.values.clone() });
    let title = |route: &str| match defaults {
        [] => format!("Keep all of these, in this order, {route}"),
        _ => format!(
            "Keep {} too, {route}",
            crate::diagnostic::wording::list(defaults.iter().map(|item| quote(item)), "and")
        ),
    };
    Some(
        routes
            .into_iter()
            .flatten()
            .map(|attempt| Attempt { title: title(&attempt.title), promise: promise(), ..attempt })
            .collect(),
    )
}

fn written(invocation: &Invocation) -> impl Iterator<Item = &Arg> {
    invocation
        .args
        .iter()
        .chain(invocation.dropped.iter().map(|lost| &lost.arg))
        .filter(|arg| arg.origin == Origin::Written)
}

pub fn splits_on_commas(facts: &FlagFacts) -> bool {
    matches!(facts.repeat(), Repeat::AppendsItems | Repeat::Merges) && facts.name != "oidc-required-claim"
}

/// A kubeadm patch that appends values of a flag, and the name of its file.
pub fn appending_patch(component: Component, flag: &str, values: &[String]) -> (String, String) {
    let operation = |value: &String| {
        map([
            ("op", string("add")),
            ("path", string("/spec/containers/0/command/-")),
            ("value", string(&format!("--{flag}={value}"))),
        ])
    };
    (format!("{component}-{flag}+json.yaml"), spell::block(&list(values.iter().map(operation)), 0))
}

impl Promise {
    pub fn holds(&self, before: &Analysis, after: &Analysis) -> bool {
        let pairs = before.invocations.iter().zip(&after.invocations);
        let mut affected = pairs.filter(|(old, _)| written(old).any(|arg| arg.name_span == self.written_at));
        before.invocations.len() == after.invocations.len()
            && affected.all(|(_, new)| {
                CommandLine::parse(new).all(&self.name).map(|one| one.value).collect::<Vec<_>>().join(",")
                    == self.values.join(",")
            })
    }
}

impl<'a> Repeats<'a> {
    fn site_of(&self, arg: &Arg) -> Option<Site<'a>> {
        Site::at(self.site.analysis, self.site.text.raw, arg.name_span)
    }

    fn delete(&self, entries: &[&Arg]) -> Option<Vec<Edit>> {
        let one = |arg: &&Arg| {
            let site = self.site_of(arg)?;
            site.text.delete(site.up(site.flag_level() + 1)?, site.up(site.flag_level())?)
        };
        entries.iter().map(one).collect()
    }

    fn joined(&self) -> Option<Attempt> {
        let (first, rest) =
            self.entries.split_first().filter(|_| !self.entries.iter().any(|arg| self.is_in_array(arg)))?;
        let mut edits = self.delete(rest)?;
        let prefix = if self.site.document.kind.family == Family::StaticPod {
            format!("--{}=", self.name)
        } else {
            String::new()
        };
        edits.push(self.site.text.set_scalar(first.value_span, &(prefix + &self.values.join(",")))?);
        Some(Attempt::new("joined by commas", edits))
    }

    fn is_in_array(&self, arg: &Arg) -> bool {
        self.site_of(arg).is_some_and(|site| {
            site.up(0).is_some_and(Node::is_list) || site.text.is_hcl && site.flag_level() == 1
        })
    }

    /// RKE emits the map's entry first, and the array after it.
    fn map_and_array(&self) -> Option<Attempt> {
        let text = self.site.text;
        let service = self
            .site
            .path
            .iter()
            .rev()
            .find(|node| node.entries().iter().any(|entry| entry.name.starts_with("extra_args")))?;
        let (in_array, in_map): (Vec<&Arg>, Vec<&Arg>) =
            self.entries.iter().partition(|arg| self.is_in_array(arg));
        let (first, rest) = (&self.values[0], list(self.values[1..].iter().map(|value| string(value))));
        let (mut edits, mut additions) = (self.delete(in_map.get(1..).unwrap_or_default())?, Vec::new());
        match in_map.first() {
            Some(kept) => edits
                .extend((kept.value() != first).then(|| text.set_scalar(kept.value_span, first)).flatten()),
            None => additions.push(("extra_args", map([(self.name, string(first))]))),
        }
        match in_array.first().and_then(|arg| self.site_of(arg)) {
            Some(site) if text.is_hcl => {
                edits.push(text.replace(site.up(1)?.get("value").span, &hcl_value(&rest)))
            }
            Some(site) => edits.push(text.rewrite(site.up(0)?, &rest)),
            // No release of the provider has the block, so it is not brought in.
            None if text.is_hcl => return None,
            None => additions.push(("extra_args_array", map([(self.name, rest)]))),
        }
        edits.extend(text.add(service, &map(additions))?);
        Some(Attempt::new("with the first in the map and the rest in the array", edits))
    }

    /// Cluster API's list refuses a repeated name, so this is for kubeadm alone.
    fn as_list(&self) -> Option<Attempt> {
        let (site, document) = (self.site, self.site.document);
        let args = site.up(site.flag_level() + 1).filter(|_| document.kind.family == Family::Kubeadm)?;
        if args.is_list() {
            let missing =
                self.values.iter().filter(|value| self.entries.iter().all(|arg| arg.value() != *value));
            return Some(Attempt::new(
                "in the list",
                site.text.add(args, &list(missing.map(|value| pair(self.name, value))))?,
            ));
        }
        Some(Attempt::new("by moving to v1beta4", convert::kubeadm::keeping(site.text, document, self.name)?))
    }

    /// A patch appends after kubeadm has sorted.
    fn by_patch(&self) -> Option<Attempt> {
        let (text, document) = (self.site.text, self.site.document);
        let (name, content) = appending_patch(self.component, self.name, &self.values[1..]);
        let mut edits = self.delete(self.entries.get(1..).filter(|_| self.component <= Component::Etcd)?)?;
        let folder_of =
            |node: &Node| node.at("patches.directory").text_or(PATCH_FOLDER).trim_end_matches('/').to_owned();
        let wiring = || nest("patches.directory", string(PATCH_FOLDER));
        if let Some(spec) = config_spec_path(document).map(|path| document.root.at(path)) {
            let sections = ["initConfiguration", "joinConfiguration"];
            let mut folders = sections.map(|section| folder_of(spec.get(section))).to_vec();
            folders.dedup();
            let files = folders.iter().map(|folder| {
                map([("path", string(&format!("{folder}/{name}"))), ("content", string(&content))])
            });
            edits.extend(text.add(
                spec,
                &map(sections.map(|section| (section, wiring())).into_iter().chain([("files", list(files))])),
            )?);
            return Some(Attempt::new("with a kubeadm patch in `files`", edits));
        }
        (document.kind.family == Family::Kubeadm).then_some(())?;
        let is_control_plane = |one: &&crate::model::Document| {
            one.is("InitConfiguration")
                || one.is("JoinConfiguration") && one.root.get("controlPlane").is_written()
        };
        let nodes: Vec<_> = self
            .site
            .analysis
            .checked
            .iter()
            .map(|checked| &checked.document)
            .filter(is_control_plane)
            .filter(|one| one.unit == document.unit)
            .collect();
        for node in &nodes {
            edits.extend(text.add(&node.root, &wiring())?);
        }
        if !nodes.iter().any(|node| node.is("InitConfiguration")) {
            let api_version = header(&document.root, "apiVersion").text_or(if self.site.flag_level() == 1 {
                "kubeadm.k8s.io/v1beta4"
            } else {
                "kubeadm.k8s.io/v1beta3"
            });
            edits.push(convert::kubeadm::new_init(text, document, api_version, &wiring()));
        }
        let folder = folder_of(nodes.first().map_or(Node::MISSING, |node| &node.root));
        Some(Attempt {
            file: Some(Source::new(format!("{folder}/{name}"), content)),
            ..Attempt::new("with a kubeadm patch in a second file", edits)
        })
    }
}
