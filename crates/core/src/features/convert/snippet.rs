//! Writes the user's own flags as a snippet for an installer.

use std::collections::{BTreeMap, HashSet};

use super::ConvertError;
use crate::base::{Component, Version};
use crate::diagnostic::wording;
use crate::installers;
use crate::model::{
    CommandLine, Context, Conversion, ConvertTo, Flags, Invocation, KUBELET_UNIT_FLAGS, Options, Origin,
    SnippetRequest,
};
use crate::pipeline::Analysis;
use crate::syntax::placeholder;

/// These flags are specific to one node, so they must not go into a configuration that all nodes share.
const PER_NODE_FLAGS: &str = "advertise-address advertise-client-urls hostname-override initial-advertise-peer-urls initial-cluster \
    initial-cluster-state listen-client-urls listen-peer-urls name node-ip";

pub fn of_own_flags(analysis: &Analysis, to: ConvertTo) -> Result<Conversion, ConvertError> {
    let first = analysis
        .invocations
        .first()
        .ok_or_else(|| ConvertError("the input produces no flags for any component".to_owned()))?;
    let mut notes = Vec::new();
    let (defaults, mut taken) =
        (std::cell::LazyCell::new(|| installers_defaults(first.target.version)), BTreeMap::new());
    for invocation in &analysis.invocations {
        let (component, mut flags) = (invocation.program.component, own_flags(invocation, &mut notes));
        if invocation.is_running {
            let is_per_node = |name: &str| {
                PER_NODE_FLAGS.split(' ').any(|own| own == name)
                    || component == Component::Kubelet && KUBELET_UNIT_FLAGS.contains(&name)
            };
            let left: Vec<String> = flags
                .extract_if(.., |name, _| is_per_node(name))
                .map(|(name, _)| format!("`--{name}`"))
                .collect();
            notes.extend((!left.is_empty()).then(|| {
                format!(
                    "left out, because the installer sets them for each node: {}",
                    wording::list(left, "and")
                )
            }));
            flags.retain(|name, values| !matches!(&values[..], [only] if defaults.contains(&(component, format!("--{name}={only}")))));
        }
        if !flags.is_empty() && *taken.entry(component).or_insert_with(|| flags.clone()) != flags {
            let group = invocation
                .group
                .as_deref()
                .map(|group| format!(" of {}", wording::quote(group)))
                .unwrap_or_default();
            notes.push(format!(
                "{component} gets different flags on {}{group}, which are left out",
                invocation.node
            ));
        }
    }
    if taken.is_empty() {
        return Err(ConvertError("the input sets no flags of its own".to_owned()));
    }
    let request = SnippetRequest {
        version: first.target.version,
        takes_list: None,
        flags: taken.into_iter().collect(),
    };
    let installer = installers::ALL.iter().find(|installer| installer.about().snippet_target == Some(to));
    let mut snippet = installer
        .and_then(|installer| installer.snippet(&request))
        .ok_or_else(|| ConvertError(format!("flags can't be written as `{to}`")))?;
    snippet.notes.splice(..0, notes);
    Ok(snippet)
}

/// A default is included if the user set the same flag, because their values accumulate.
fn own_flags(invocation: &Invocation, notes: &mut Vec<String>) -> Flags {
    let (line, component) = (CommandLine::parse(invocation), invocation.program.component);
    let own: HashSet<&str> = line.uses.iter().filter(|one| one.arg.is_own()).map(|one| &*one.name).collect();
    let mut flags = line.values();
    let written_bad_args: HashSet<&str> =
        line.bad_args.iter().filter(|(arg, _)| arg.is_own()).map(|(arg, _)| arg.name()).collect();
    flags.retain(|name, _| own.contains(&**name) || written_bad_args.contains(&**name));
    let derived: Vec<String> = invocation
        .args
        .iter()
        .filter(|arg| arg.origin == Origin::Setting)
        .map(|arg| format!("`--{}`", arg.name()))
        .collect();
    if !derived.is_empty() {
        notes.push(format!(
            "{component} also gets these flags from other fields, which are not converted: {}",
            wording::list(derived, "and")
        ));
    }
    notes.extend(invocation.dropped.iter().map(|dropped| {
        format!("a value of {} is left out: {}", wording::quote(dropped.arg.name()), dropped.reason)
    }));
    let hidden = invocation.args.iter().filter(|arg| arg.is_own() && placeholder::is_in(arg.name()));
    notes.extend(
        hidden.map(|arg| format!("{} may contain more flags, which are left out", wording::quote(&arg.text))),
    );
    flags
}

fn installers_defaults(version: Version) -> HashSet<(Component, String)> {
    let options = Options { kubernetes_version: Some(version), ..Options::default() };
    installers::ALL
        .iter()
        .flat_map(|installer| installer.default_flags(&mut Context::new(&[], &options)))
        .collect()
}
