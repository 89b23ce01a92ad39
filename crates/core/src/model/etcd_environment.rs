//! etcd reads each `ETCD_*` variable as a flag, so its command line may not show all its flags.

use crate::base::{Component, Span};
use crate::syntax::{Node, placeholder};

/// An environment that may set some of etcd's flags.
#[derive(Clone, Copy)]
pub struct EtcdEnvironment {
    pub place: Span,
    /// It is seen to set `ETCD_CONFIG_FILE`, which makes etcd ignore its other flags.
    pub names_config_file: bool,
}

impl EtcdEnvironment {
    pub fn unseen(place: Span) -> Self {
        Self { place, names_config_file: false }
    }

    /// `variables` is a list of `NAME=value` strings, or of maps with a `name`.
    pub fn of_variables(variables: &Node) -> Option<Self> {
        let may_be_flag =
            |item: &Node| name_of(item).starts_with("ETCD_") || placeholder::is_in(name_of(item));
        let items = variables.items();
        (variables.is_unknown() || items.iter().any(may_be_flag)).then(|| Self {
            place: variables.key.or(variables.span),
            names_config_file: items.iter().any(|item| name_of(item) == "ETCD_CONFIG_FILE"),
        })
    }

    pub fn of_container(container: &Node) -> Option<Self> {
        let (sources, command) = (container.get("envFrom"), container.get("command"));
        let has_sources = sources.is_unknown() || !sources.items().is_empty();
        // A shell or any other wrapper may export variables.
        let program = command.items().first().and_then(Node::text);
        let is_wrapped = program.is_some_and(|program| Component::run_by(program).is_none());
        Self::of_variables(container.get("env"))
            .or(has_sources.then(|| Self::unseen(sources.key)))
            .or(is_wrapped.then(|| Self::unseen(command.key)))
    }
}

fn name_of(variable: &Node) -> &str {
    let text = variable.text().or(variable.get("name").text()).unwrap_or_default();
    text.split_once('=').map_or(text, |(name, _)| name)
}
