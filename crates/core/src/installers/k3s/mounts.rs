//! What RKE2 mounts in a component's static Pod.

use super::config::{Config, Item};
use super::release::facts;
use crate::base::Component;
use crate::diagnostic::{Code, Problems};
use crate::model::{Arg, Invocation, Mount};
use crate::syntax::interpolation;

pub fn extra_mounts_key(component: Component) -> String {
    format!("{component}-extra-mount")
}

pub fn all(config: &Config, invocation: &Invocation, problems: &mut Problems) -> Vec<Mount> {
    let (component, server) = (invocation.program.component, config.data_dir() + "/server");
    let mut paths: Vec<String> = Vec::new();
    if matches!(component, Component::ApiServer | Component::ControllerManager) {
        paths.extend(facts("certificates").flatten().map(str::to_owned));
    }
    if component == Component::ApiServer {
        let log = invocation.args.iter().rfind(|arg| arg.name() == "audit-log-path");
        paths
            .extend(log.and_then(|arg| arg.value().rsplit_once('/')).map(|(folder, _)| format!("{folder}/")));
        paths.extend(config.release.has("rke2-mounts-server-directory").then(|| server.clone()));
    }
    if component == Component::Etcd {
        paths.push(server + "/db/etcd");
    }
    let files = invocation.args.iter().filter(|arg| names_one_file(invocation, arg));
    paths.extend(files.map(|arg| arg.value().to_owned()));
    let own = paths.iter().filter(|path| path.starts_with('/')).map(|path| Mount::new("", path, path));
    let extra = config.items(&extra_mounts_key(component)).iter().filter_map(|item| extra(item, problems));
    own.chain(extra).collect()
}

/// RKE2 mounts a flag's value if all of it is the path of a file that exists.
fn names_one_file(invocation: &Invocation, arg: &Arg) -> bool {
    let is_input =
        || invocation.program.flag(arg.name()).is_ok_and(|facts| facts.is_path() && !facts.is_output());
    let value = arg.value();
    !arg.name_span.is_none()
        && !arg.name().ends_with("-dir")
        && !value.contains(',')
        && !value.ends_with(".sock")
        && !value.contains(['$', '{', '<'])
        && is_input()
}

fn extra(item: &Item, problems: &mut Problems) -> Option<Mount> {
    let mount = match interpolation::split(&item.text, ':')[..] {
        [host, path] => Mount::new("", host, path),
        [host, path, mode] if mode.eq_ignore_ascii_case("rw") => Mount::new("", host, path),
        [host, path, mode] if mode.eq_ignore_ascii_case("ro") => {
            Mount { options: vec!["ro".to_owned()], ..Mount::new("", host, path) }
        }
        _ if !item.is_known() => Mount::new("", "", &item.text),
        _ if item.text.is_empty() => return None,
        _ => {
            let message = "RKE2 logs an error and skips this mount, because of its form";
            problems
                .add(Code::IgnoredField, item.span, message)
                .help("write `HOST:CONTAINER`, with `:ro` or `:rw` if needed");
            return None;
        }
    };
    Some(Mount { span: item.span, items: vec![item.span], ..mount })
}
