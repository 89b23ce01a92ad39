//! Writes flags as RKE's services.

use super::SERVICES;
use crate::base::Component;
use crate::catalog::Program;
use crate::diagnostic::wording::quote;
use crate::installers::snippet::{divide, put};
use crate::model::{Conversion, Kubelets, Mount, SnippetRequest};
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, nest, string};

pub fn cluster_yml(request: &SnippetRequest) -> Conversion {
    let (services, notes) = services(request, |component| SERVICES[component as usize].1);
    Conversion { text: spell::block(&nest("services", services), 0), files: Vec::new(), notes }
}

/// Each service's args, binds and environment, and notes on them.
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
    }
    if request.kubelets != Kubelets::All
        && request.flags.iter().any(|(component, _)| *component == Component::Kubelet)
    {
        let nodes = if request.kubelets == Kubelets::Workers { "workers" } else { "control-plane nodes" };
        notes.push(format!("the input shows only {nodes}, but RKE gives the kubelet's flags to every node; check that they suit the others"));
    }
    for &component in Component::ALL {
        let key = key_of(component);
        put(&mut services, &format!("{key}.extra_binds"), list(request.mounts_of(component).map(bind)));
        let mut variables = Vec::new();
        for variable in request.environment_of(component) {
            let name = variable.get("name").text_or("");
            match variable.get("valueFrom").is_null() {
                true => variables.push(string(&format!("{name}={}", variable.get("value").text_or("")))),
                false => notes.push(format!("{} is left out: `extra_env` has no `valueFrom`", quote(name))),
            }
        }
        put(&mut services, &format!("{key}.extra_env"), list(variables));
    }
    (services, notes)
}

fn bind(mount: &Mount) -> Node {
    let paths = format!("{}:{}", mount.host_path, mount.path);
    string(&if mount.options.is_empty() { paths } else { format!("{paths}:{}", mount.options.join(",")) })
}
