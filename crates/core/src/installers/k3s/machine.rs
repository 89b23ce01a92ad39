//! Builds the commands of one machine from its merged settings.

use std::collections::HashSet;

use super::config::{Config, Item};
use super::defaults::{Defaults, Given};
use super::entries::{self, Entry};
use super::release::{RELEASES, Release, Role, facts};
use super::{etcd, kubelet, mounts, validate};
use crate::base::{Component, NodeRole, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::{Arg, Context, Invocation, NodeEntry, Rendered};

const K3S_ORDERING: &str = "k3s sorts the flags by name. The values of one flag keep their order, \
    except that `name-=value` goes before all earlier ones. All of this is read from k3s's source, and was not run.";
const RKE2_ORDERING: &str = "RKE2 puts a few flags of its own first, and sorts the rest by name. The values of one \
    flag keep their order, except that `name-=value` goes before all earlier ones. All of this is read from \
    RKE2's source, and was not run.";

pub struct Machine {
    pub config: Config,
    pub node: NodeRole,
    /// The name of its cluster or pool, if the input has several.
    pub group: Option<String>,
    pub entry: NodeEntry,
}

impl Machine {
    /// `place` is somewhere in the text that configures it.
    pub fn new(config: Config, place: Span) -> Self {
        let (node, roles) = match (config.release.role, config.set("server")) {
            (Role::Agent, _) => (NodeRole::Worker, "Agent"),
            (Role::Server, Some(_)) => (NodeRole::ControlPlaneJoin, "Joining server"),
            (Role::Server, None) => (NodeRole::ControlPlane, "Server"),
        };
        Self { config, node, group: None, entry: NodeEntry::new(roles, None, place) }
    }

    /// Checks the settings, and builds the command of each component that runs.
    pub fn install(&self, context: &mut Context) -> Rendered {
        let defaults = Defaults::new(&self.config, context.options);
        self.report_unknown_release(&mut context.problems);
        let is_network_valid = validate::check(&defaults, &mut context.problems);
        for name in ["helm-controller-arg", "kube-cloud-controller-arg", "kube-cloud-controller-manager-arg"]
        {
            if let Some(item) = self.config.set(name).filter(|item| !item.span.is_none()) {
                let what = format!("the flags in `{name}`, whose component kubeargs does not know");
                context.problems.not_checked(UncheckedKind::Value, item.span, what);
            }
        }
        let mut invocations = Vec::new();
        for &component in Component::ALL {
            if let Some(reason) = absence(&defaults, component) {
                self.report_unused(component, &reason, &mut context.problems);
                continue;
            }
            let mut invocation = self.invocation(&defaults, component, &mut context.problems);
            // Neither program checks the size of a range, so the rules of the component that gets it apply.
            let is_range = |arg: &&mut Arg| {
                matches!(arg.name(), "cluster-cidr" | "service-cluster-ip-range") && !arg.name_span.is_none()
            };
            if is_network_valid && component != Component::Proxy {
                invocation.args.iter_mut().filter(is_range).for_each(|arg| arg.is_reportable = true);
            }
            invocations.extend(context.within_budget(invocation));
        }
        super::setup::fill(&defaults, &mut invocations);
        invocations.into()
    }

    fn report_unknown_release(&self, problems: &mut Problems) {
        let Release { distribution, target, .. } = self.config.release;
        if !RELEASES.contains(&target.minor()) {
            let (first, last) = RELEASES.into_inner();
            let message = format!(
                "{distribution}'s own flags are known only for 1.{first} to 1.{last}, so those shown for {} may be wrong",
                target.version
            );
            problems.add(Code::Unverified, target.span, message).subject(format!("{distribution}'s flags"));
        }
    }

    fn report_unused(&self, component: Component, reason: &str, problems: &mut Problems) {
        let written = self.config.entries(component).find(|item| !item.span.is_none());
        // Servers with different roles often share one file, and so do all machines of a wrapper.
        if let Some(item) = written.filter(|_| !reason.is_empty() && !self.config.is_partial) {
            problems.add(
                Code::IgnoredField,
                item.span,
                format!("the flags for {component} have no effect, because {reason}"),
            );
        }
    }

    fn invocation(&self, defaults: &Defaults, component: Component, problems: &mut Problems) -> Invocation {
        let (config, release) = (&self.config, self.config.release);
        let mut invocation = Invocation {
            group: self.group.clone(),
            entry: self.entry.clone(),
            ordering: if release.is_rke2() { RKE2_ORDERING } else { K3S_ORDERING },
            partial: config.is_partial,
            // A worker gets the ranges from its server.
            has_unseen_network: release.role == Role::Agent,
            ..Invocation::new(component, self.node, release.distribution.id(), release.target)
        };
        invocation.setup.dns_domain =
            (release.role == Role::Server).then(|| defaults.fill("cluster_domain").0);
        invocation.setup.certificate_names =
            config.parts("tls-san").iter().map(|(name, _)| (*name).to_owned()).collect();
        for lost in config.lost.iter().filter(|lost| lost.component == component) {
            invocation.dropped.push(Entry::parse(&lost.item).arg().dropped(&lost.reason));
        }
        match component {
            Component::Etcd => etcd::configure(defaults, &mut invocation, problems),
            _ => add_flags(defaults, &mut invocation, problems),
        }
        if release.is_rke2() && component != Component::Kubelet {
            invocation.mounts = Some(mounts::all(config, &invocation, problems));
        }
        invocation
    }
}

/// Why a machine does not run a component. The reason is empty if that needs no comment.
fn absence(defaults: &Defaults, component: Component) -> Option<String> {
    let config = defaults.config;
    let switches: &[&str] = match component {
        Component::Kubelet => &["disable-agent"],
        Component::Proxy => &["disable-agent", "disable-kube-proxy"],
        _ if config.release.role == Role::Agent => return Some(String::new()),
        Component::ApiServer => &["disable-apiserver"],
        Component::ControllerManager => &["disable-controller-manager"],
        Component::Scheduler => &["disable-scheduler"],
        Component::Etcd => &["disable-etcd"],
    };
    if let Some(switch) = switches.iter().find(|switch| config.is_on(switch)) {
        return Some(format!("`{switch}` is set"));
    }
    let is_undecided = config.set("cluster-init").is_some_and(|item| !item.is_known());
    match config.set("datastore-endpoint") {
        _ if component != Component::Etcd || defaults.holds("embedded_etcd") => None,
        Some(_) => Some("`datastore-endpoint` replaces the embedded etcd".to_owned()),
        None if is_undecided => Some(String::new()),
        None => Some("k3s uses SQLite unless `cluster-init` or `server` is set".to_owned()),
    }
}

fn add_flags(defaults: &Defaults, invocation: &mut Invocation, problems: &mut Problems) {
    let (config, release, component) =
        (defaults.config, defaults.config.release, invocation.program.component);
    let own =
        |kind| Vec::from_iter(defaults.flags(kind, component).iter().map(|(arg, _)| Item::added(&arg.text)));
    let (mut first, mut last) = (own("first"), own("last"));
    if release.has("rke2-own-entries-last") && !release.has("rke2-own-entries-first-again") {
        first.append(&mut last);
        std::mem::swap(&mut first, &mut last);
    }
    let mut entries: Vec<Entry> =
        first.iter().chain(config.entries(component)).chain(&last).map(Entry::parse).collect();
    if component == Component::Kubelet && release.has("kubelet-drop-in") {
        entries = kubelet::without_config_files(release, entries, invocation, problems);
    }
    let front = if release.is_rke2() { defaults.flags("front", component) } else { Vec::new() };
    let given = defaults.flags("default", component);
    let (mut args, replaced) = entries::merge(given.iter().map(|(arg, _)| arg.clone()).collect(), &entries);
    let is_replaced = |(arg, _): &&Given| replaced.iter().any(|other| other.name() == arg.name());
    given.iter().filter(is_replaced).chain(&front).for_each(|one| report_lost_setting(one, &args, problems));
    for arg in args.iter_mut().filter(|arg| arg.is_reportable && arg.name().is_empty()) {
        let message = format!(
            "{component} will not start, because an entry without a name becomes {}",
            quote(&arg.text)
        );
        problems
            .add(Code::UnknownFlag, arg.name_span, message)
            .help("remove the empty item, or write `[]` if the list has no others");
        arg.is_reportable = false;
    }
    if component == Component::ApiServer {
        check_server_entries(release, &entries, &mut args, problems);
    }
    if release.is_rke2() {
        let removed =
            Vec::from_iter(facts("removed").filter_map(|mut row| {
                (row.next() == Some(component.as_str())).then(|| row.next()).flatten()
            }));
        let taken = args.extract_if(.., |arg| removed.contains(&arg.name()));
        invocation
            .dropped
            .extend(taken.map(|arg| arg.dropped("RKE2 takes this flag out before it starts the component")));
    }
    invocation.args = front.into_iter().map(|(arg, _)| arg).chain(args).collect();
    invocation.replaced = replaced;
}

/// Reports a setting whose only effect on this component is a flag that an entry sets to something else.
fn report_lost_setting((given, setting): &Given, args: &[Arg], problems: &mut Problems) {
    let mut rivals = args.iter().filter(|arg| arg.name() == given.name() && arg.is_own());
    let kept: HashSet<&str> = rivals.clone().flat_map(|arg| arg.value().split(',')).collect();
    if let Some(setting) = setting.filter(|item| !item.key.is_none())
        && !given.value().split(',').all(|part| kept.contains(part))
        && let Some(winner) = rivals.next_back()
    {
        let message =
            format!("this setting does not reach `--{}`, because an entry replaces that flag", given.name());
        problems.add(Code::FlagOverridden, setting.key, message).related(winner.name_span, "this one wins");
    }
}

fn check_server_entries(release: Release, entries: &[Entry], args: &mut [Arg], problems: &mut Problems) {
    // The program reads the first entry for each of these itself, and expects a value.
    let read_early = ["tls-cipher-suites", "tls-min-version"];
    let firsts = read_early.iter().filter_map(|name| entries.iter().find(|entry| entry.is_plain(name)));
    for entry in firsts.filter(|entry| entry.value.is_none()) {
        let message =
            format!("{} will crash, because {} has no value", release.distribution, quote(entry.name));
        problems.add(Code::InvalidFlagValue, entry.item.span, message).help("add `=` and the value");
        args.iter_mut()
            .filter(|arg| arg.name_span == entry.item.span)
            .for_each(|arg| arg.is_reportable = false);
    }
    // Only the API server that is built into k3s has this flag.
    args.iter_mut().filter(|arg| arg.name() == "advertise-port").for_each(|arg| arg.is_reportable = false);
}
