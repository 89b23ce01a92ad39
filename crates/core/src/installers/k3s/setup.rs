//! What a comparison or a conversion needs to know about a machine besides its flags.

use std::rc::Rc;

use super::config::Config;
use super::defaults::Defaults;
use super::settings;
use crate::base::{Component, Span, Version};
use crate::model::{Arg, Datastore, Invocation, Options, Portable, Setting};

pub fn fill(defaults: &Defaults, invocations: &mut [Invocation]) {
    let config = defaults.config;
    let is_unasked = config.set("disable-cloud-controller").is_some_and(|item| item.span.is_none());
    let note =
        "the k3s provider also sets `disable-cloud-controller`, which you need with another cloud controller";
    let note = is_unasked.then_some(note);
    let portable = Rc::new(Portable { settings: written(config), notes: Vec::from_iter(note) });
    for Invocation { program, args, setup, .. } in invocations {
        (setup.portable, setup.home) = (portable.clone(), Some(config.data_dir()));
        if program.component == Component::ApiServer {
            let mut files = args.iter().filter(|arg| arg.name() == "encryption-provider-config");
            setup.manages_encryption = files.next_back().is_some_and(|arg| !arg.is_own());
            let is_replaced = args.iter().any(|arg| arg.name() == "etcd-servers" && arg.is_own());
            setup.datastore = (!is_replaced).then(|| datastore(defaults));
        }
        if program.component == Component::Kubelet && config.release.has("kubelet-drop-in") {
            setup.drop_in = former_flags(config);
            setup.drop_in.retain(|own| args.iter().all(|arg| arg.name() != own.name()));
        }
    }
}

/// Entries and mounts are not among them, because the invocations have those.
fn written(config: &Config) -> Vec<Setting> {
    let is_in_invocation = |name| settings::component_of(name).is_some() || is_component_mount(name);
    let mut all = Vec::new();
    for name in settings::all().iter().map(|setting| setting.name).filter(|name| !is_in_invocation(name)) {
        // A wrapper sets this unasked, and without it k3s would use SQLite.
        let needs_etcd = name == "cluster-init" && !config.release.is_rke2();
        for item in config.items(name).iter().filter(|item| !item.span.is_none() || needs_etcd) {
            let value = if item.file.is_some() { "" } else { &item.text };
            all.push(Setting { file: item.file.clone(), ..Setting::new(name, value, item.span) });
        }
    }
    if config.release.is_rke2() && config.release.role == super::Role::Server {
        let written = config.set("secrets-encryption").map_or(Span::NONE, |item| item.span);
        all.retain(|setting| setting.name != "secrets-encryption");
        all.push(Setting::new("secrets-encryption", "true", written));
    }
    all
}

fn is_component_mount(name: &str) -> bool {
    name.ends_with("-extra-mount") && !name.starts_with("cloud-")
}

fn datastore(defaults: &Defaults) -> Datastore {
    match defaults.config.text("datastore-endpoint") {
        None if defaults.holds("embedded_etcd") => Datastore::Embedded,
        None => Datastore::Sqlite,
        Some(_) if defaults.holds("external_etcd") => Datastore::Etcd,
        Some(url) => {
            let place = url.rsplit('@').next().unwrap_or(url);
            Datastore::Sql(place.split('?').next().unwrap_or(place).to_owned())
        }
    }
}

/// The drop-in has what the last release without it gave as flags, except for a gate that went with it.
fn former_flags(config: &Config) -> Vec<Arg> {
    let mut earlier = config.clone();
    earlier.release.target.version = Version::newest_of(31);
    let options = Options::default();
    let flags = Defaults::new(&earlier, &options).flags("default", Component::Kubelet).into_iter();
    flags.map(|(arg, _)| arg).filter(|arg| arg.name() != "feature-gates").collect()
}
