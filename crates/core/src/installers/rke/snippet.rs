//! Writes flags as RKE's services.

use super::SERVICES;
use crate::base::Component;
use crate::catalog::Program;
use crate::installers::snippet::{divide, put};
use crate::model::{Conversion, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};

pub fn cluster_yml(request: &SnippetRequest) -> Conversion {
    let (services, notes) = services(request, |component| SERVICES[component as usize].1);
    Conversion { text: spell::block(&nest("services", services), 0), files: Vec::new(), notes }
}

/// Each service's `extra_args` and `extra_args_array`, and notes on them.
pub fn services(request: &SnippetRequest, key_of: fn(Component) -> &'static str) -> (Node, Vec<String>) {
    let (mut services, mut notes) = (map([]), Vec::new());
    for (component, flags) in &request.flags {
        let (key, divided) =
            (key_of(*component), divide(Program::new(*component, request.version.minor), flags, |_| false));
        put(&mut services, &format!("{key}.extra_args"), divided.as_map());
        let arrays = divided
            .further
            .iter()
            .map(|(name, values)| (*name, list(values.iter().map(|value| string(value)))));
        put(&mut services, &format!("{key}.extra_args_array"), map(arrays));
        notes.extend(divided.notes);
    }
    (services, notes)
}
