//! Writes flags, and what another installer's fields amount to, as a `config.yaml`.

mod etcd;
mod files;
mod flags;
mod mounts;
mod portable;

use super::config::{Config, Item};
use super::defaults::Defaults;
use super::release::{Distribution, RELEASES, Release, Role};
use super::settings::{self, Takes};
use crate::base::{Component, Order, Source, Span, Version};
use crate::catalog::{Target, VersionSource};
use crate::diagnostic::wording::{self, quote};
use crate::model::{Conversion, Kubelets, Options, SnippetRequest};
use crate::secrets;
use crate::syntax::edit::spell::{self, list, map, plain, string};

const HAS_SECRET: &str = "these may contain a secret and are left out, so copy them from your config:";

/// The starts of the names of settings that an agent accepts, but has no use for.
const FOR_SERVERS: &str =
    "audit- cloud-controller- etcd- kube-apiserver- kube-controller- kube-scheduler- pod-security-";

struct Writer<'a> {
    request: &'a SnippetRequest,
    config: Config,
    files: Vec<Source>,
    notes: Vec<String>,
    /// The start of a note, and the names that complete it.
    lists: Vec<(String, Vec<String>)>,
}

pub fn config_yaml(distribution: Distribution, request: &SnippetRequest) -> Conversion {
    let minor = request.version.minor.clamp(*RELEASES.start(), *RELEASES.end());
    let version = if minor == request.version.minor { request.version } else { Version::newest_of(minor) };
    let target = Target { version, source: VersionSource::Option, span: Span::NONE };
    let config = Config::new(Release { distribution, role: Role::Server, target });
    let mut writer = Writer { request, config, files: Vec::new(), notes: Vec::new(), lists: Vec::new() };
    request.portable.iter().for_each(|setting| writer.add_portable(setting));
    for (component, flags) in &request.flags {
        flags.iter().for_each(|(name, values)| writer.add_flag(*component, name, values));
    }
    for &component in Component::ALL {
        writer.add_mounts(component);
        writer.add_environment(component);
    }
    writer.complete();
    writer.finish()
}

fn has_secret(value: &str) -> bool {
    !secrets::find_in(value).is_empty() || value.contains("://") && value.contains("password=")
}

impl Writer<'_> {
    fn distribution(&self) -> Distribution {
        self.config.release.distribution
    }

    fn folder(&self) -> String {
        format!("/etc/rancher/{}", self.distribution().program())
    }

    fn has(&self, setting: &str) -> bool {
        settings::find(setting).is_some_and(|setting| setting.is_in_release(self.config.release))
    }

    fn is_for_agents(&self, name: &str) -> bool {
        let agent = Release { role: Role::Agent, ..self.config.release };
        settings::find(name).is_some_and(|setting| setting.is_in_release(agent))
            && !FOR_SERVERS.split(' ').any(|start| name.starts_with(start))
    }

    fn add(&mut self, setting: &str, value: &str) {
        // A login for MySQL need not have the form of a URL.
        if has_secret(value) || setting == "datastore-endpoint" && value.contains('@') {
            let pair =
                value.split_once('=').filter(|_| setting.ends_with("-arg") || setting.ends_with("-env"));
            return self.name(HAS_SECRET.to_owned(), pair.map_or(setting, |(name, _)| name));
        }
        self.config.append(setting, vec![Item::added(value)]);
    }

    fn add_entry(&mut self, component: Component, entry: &str) {
        self.add(&settings::args_key(component), entry);
    }

    /// The value that the component gets without an entry.
    fn default_of(&self, component: Component, flag: &str) -> Option<String> {
        let options = Options::default();
        let flags = Defaults::new(&self.config, &options).flags("default", component);
        flags.iter().find(|(arg, _)| arg.name() == flag).map(|(arg, _)| arg.value().to_owned())
    }

    /// Adds a name to the note that starts with these words.
    fn name(&mut self, start: String, name: &str) {
        match self.lists.iter_mut().find(|(own, _)| *own == start) {
            Some((_, names)) if names.last() == Some(&quote(name)) => {}
            Some((_, names)) => names.push(quote(name)),
            None => self.lists.push((start, vec![quote(name)])),
        }
    }

    fn finish(mut self) -> Conversion {
        let mut own: Vec<_> =
            settings::all().iter().filter(|one| self.config.set(one.name).is_some()).collect();
        own.order_by_key(|setting| {
            ["-arg", "-mount", "-env"].iter().position(|end| setting.name.ends_with(end))
        });
        let value = |setting: &settings::Setting| match (self.config.items(setting.name), setting.takes) {
            ([only], Takes::Switch) if matches!(&*only.text, "true" | "false") => plain(&only.text),
            ([only], takes) if takes != Takes::List || setting.name.starts_with("cluster-") => {
                string(&only.text)
            }
            ([only], _) if setting.name == "service-cidr" => string(&only.text),
            (items, _) => list(items.iter().map(|item| string(&item.text))),
        };
        let mut text = spell::block(&map(own.iter().map(|setting| (setting.name, value(setting)))), 0);
        if !text.is_empty() {
            text.insert_str(0, &format!("# {}/config.yaml\n", self.folder()));
        }
        for key in own.iter().map(|setting| setting.name) {
            let start = match self.request.kubelets {
                Kubelets::All => "each node reads only its own file, so also give every agent",
                Kubelets::Workers => "the input shows only workers, so only the agents' files need",
                Kubelets::ControlPlane if key.ends_with("-arg") => continue,
                Kubelets::ControlPlane => "each node reads only its own file, so agents need their own",
            };
            if self.is_for_agents(key) {
                self.name(start.to_owned(), key);
            }
        }
        let lists =
            self.lists.iter().map(|(start, names)| format!("{start} {}", wording::list(names, "and")));
        Conversion { text, files: self.files, notes: self.notes.into_iter().chain(lists).collect() }
    }
}
