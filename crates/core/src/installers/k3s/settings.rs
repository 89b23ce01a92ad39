//! The keys of `config.yaml`, which are also the command-line options.

use std::sync::OnceLock;

use super::release::{Distribution, Release, Role, Since, facts};
use crate::base::{Component, Span, Version, go};
use crate::catalog;
use crate::diagnostic::wording::{list, nearest, quote};
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::schema::{Schema, Shape, Type};

pub static SCHEMA: Schema = Schema::new(include_str!("../../../data/schemas/k3s.tsv"));

pub struct Setting {
    pub name: &'static str,
    pub takes: Takes,
    /// The values that it allows, if they are limited.
    pub choices: Vec<&'static str>,
    /// For k3s's server and agent, then RKE2's.
    since: [Since; 4],
    short_name: &'static str,
    /// The variable that is used in its absence, without `K3S_` or `RKE2_`.
    pub variable: &'static str,
    pub splits_on_commas: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Text,
    List,
    Switch,
    Integer,
    Duration,
}

pub fn all() -> &'static [Setting] {
    static ALL: OnceLock<Vec<Setting>> = OnceLock::new();
    ALL.get_or_init(|| facts("setting").map(|mut row| parse(|| row.next().unwrap_or_default())).collect())
}

fn parse(mut column: impl FnMut() -> &'static str) -> Setting {
    let name = column();
    let of =
        SCHEMA.fields("config").iter().find(|field| field.name == name).map_or(Type::TEXT, |one| &one.of);
    let (takes, choices) = match &of.shape {
        Shape::List(item) => (Takes::List, item.choices()),
        Shape::Bool => (Takes::Switch, Vec::new()),
        Shape::Integer(..) => (Takes::Integer, Vec::new()),
        Shape::Duration => (Takes::Duration, Vec::new()),
        _ => (Takes::Text, of.choices()),
    };
    let since = [column(), column(), column(), column()].map(Since);
    let (short_name, variable, splits_on_commas) = (column(), column(), !column().is_empty());
    Setting { name, takes, choices, since, short_name, variable, splits_on_commas }
}

/// By its name or its one-letter name, in either program and any release.
pub fn find(name: &str) -> Option<&'static Setting> {
    if name.len() == 1 && name != "v" {
        return all().iter().find(|setting| setting.short_name == name);
    }
    // The table is sorted.
    all().binary_search_by_key(&name, |setting| setting.name).ok().map(|index| &all()[index])
}

/// The setting that lists a component's flags.
pub fn args_key(component: Component) -> String {
    format!("{component}-arg")
}

/// The component whose flags a setting lists.
pub fn component_of(name: &str) -> Option<Component> {
    let name = name.strip_suffix("-arg")?;
    let is_own = |component: &Component| component.as_str() == name;
    Component::ALL
        .iter()
        .copied()
        .find(is_own)
        .or((name == "kube-controller").then_some(Component::ControllerManager))
}

impl Setting {
    pub fn component(&self) -> Option<Component> {
        component_of(self.name)
    }

    pub fn is_in(&self, distribution: Distribution, role: Role, version: Version) -> bool {
        self.since(distribution, role).covers(version)
    }

    /// Whether any release of this command has it.
    pub fn was_ever_in(&self, distribution: Distribution, role: Role) -> bool {
        !self.since(distribution, role).0.is_empty()
    }

    pub fn is_in_release(&self, release: Release) -> bool {
        self.is_in(release.distribution, release.role, release.target.version)
    }

    pub fn belongs_to(&self, distribution: Distribution) -> bool {
        self.was_ever_in(distribution, Role::Server) || self.was_ever_in(distribution, Role::Agent)
    }

    /// What the value must be, if the option parser refuses this one.
    pub fn refuses(&self, text: &str) -> Option<&'static str> {
        match self.takes {
            Takes::Switch if go::boolean(text).is_none() => Some(Shape::Bool.noun()),
            Takes::Integer if go::integer(text).is_none() => Some("an integer"),
            Takes::Duration if go::duration(text).is_none() => Some(Shape::Duration.noun()),
            _ => None,
        }
    }

    fn since(&self, distribution: Distribution, role: Role) -> Since {
        self.since[2 * distribution as usize + role as usize]
    }
}

/// Reports a name that this release lacks. `stops` is false if the program only skips it.
pub fn report_unknown(release: Release, name: &str, span: Span, stops: bool, problems: &mut Problems) {
    let (shown, distribution, version) = (quote(name), release.distribution, release.target.version);
    let own = all().iter().filter(|one| one.is_in_release(release) && !problems.skips_suggestions());
    let near = nearest(name, own.map(|setting| setting.name)).filter(|_| find(name).is_none());
    let help = match find(name) {
        Some(setting) => Some(match setting.since(distribution, release.role).first_from(version.minor) {
            Some(first) => format!("it needs {first} or later"),
            None if !setting.belongs_to(distribution) => format!("only {} has it", distribution.other()),
            None if release.role == Role::Agent => "only servers have it".to_owned(),
            None => "only agents have it".to_owned(),
        }),
        None => near.map(|near| format!("did you mean `{near}`?")).or_else(|| as_flag(name, version.minor)),
    };
    let problem = if help.is_none() && !release.is_known() {
        let what = format!("the setting {shown}, which {distribution} {version} may have");
        problems.not_checked(UncheckedKind::Release, span, what);
        let message = format!("it is not known whether {distribution} {version} has the setting {shown}");
        problems.add(Code::Unverified, span, message)
    } else if stops {
        let reason = format!("{shown} is not a setting of {}", release.command());
        problems.add(Code::UnknownField, span, release.will_not_start(&reason))
    } else {
        let message =
            format!("{shown} is not a setting of {}: it logs a warning and skips it", release.command());
        problems.add(Code::UnknownField, span, message)
    };
    problem.subject(shown).help = help;
    problem.remedy = near.map(|near| Remedy::replace(span, name, near));
}

fn as_flag(name: &str, minor: u16) -> Option<String> {
    let has_it = |component: &Component| catalog::Program::new(*component, minor).flag(name).is_ok();
    let keys: Vec<String> =
        Component::ALL.iter().copied().filter(has_it).map(|one| quote(&args_key(one))).collect();
    (!keys.is_empty()).then(|| format!("this is a component's flag: add it to {}", list(keys, "or")))
}
