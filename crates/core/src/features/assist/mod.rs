//! Completion and hover for an editor.

mod place;

use serde::{Deserialize, Serialize};

use crate::base::{Component, Source};
use crate::catalog::{self, FlagFacts, Program, Repeat};
use crate::installers::component_of_args;
use crate::model::{Kind, Options};
use crate::schema::Shape;
use place::Place;

/// What may stand at one place. An item that equals `word` describes what stands there now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestions {
    /// The word at the place, and the column at which it starts.
    pub word: String,
    pub column: usize,
    pub items: Vec<Suggestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub label: String,
    /// The type or the stage first, then one fact in each.
    pub facts: Vec<String>,
    /// The upstream reference page.
    pub link: Option<String>,
}

/// Flag names, gates, enum values or schema fields for a place. The text need not parse.
/// The release is that of `options`, or else the newest measured one.
pub fn suggest(source: &Source, options: &Options, line: usize, column: usize) -> Suggestions {
    let Some(place) = Place::find(source.text(), line, column) else { return Suggestions::default() };
    let minor = options.kubernetes_version.map_or(catalog::newest_measured(), |version| version.minor);
    let items = flags_at(&place, minor).or_else(|| fields_at(&place, minor)).unwrap_or_default();
    Suggestions { word: place.word.to_owned(), column: place.word_column, items }
}

fn flags_at(place: &Place, minor: u16) -> Option<Vec<Suggestion>> {
    let of_args = match place.path[..] {
        [.., owner, args] => component_of_args(owner, args),
        _ => None,
    };
    let (component, flag) = match (of_args, place.key) {
        (Some(component), Some("name")) => (component, None),
        (Some(component), Some("value")) => (component, Some(place.name_beside?)),
        (Some(_), None) if place.is_in_item => return None,
        (Some(component), key) => (component, key),
        (None, _) if place.path.last() == Some(&"featureGates") && place.key.is_none() => {
            // kubeadm's field of this name holds its own gates.
            let is_component = matches!(place.kind, "KubeletConfiguration" | "KubeProxyConfiguration");
            is_component.then_some((Component::Kubelet, Some("feature-gates")))?
        }
        (None, _) => place.command_line?,
    };
    let program = Program::new(component, minor);
    Some(flag.map_or_else(
        || program.flags().map(|facts| of_flag(program, facts)).collect(),
        |flag| values_of(program, flag),
    ))
}

fn of_flag(program: Program, flag: &FlagFacts) -> Suggestion {
    let repeat = match flag.repeat() {
        Repeat::LastWins => "the last value wins",
        Repeat::Appends => "the values add up, and commas do not split",
        Repeat::AppendsItems => "the values add up, and commas split",
        Repeat::Merges => "the maps merge",
        Repeat::Refused => "the component stops",
    };
    let mut facts = vec![flag.kind.to_owned()];
    facts.extend((!flag.default.is_empty()).then(|| format!("default `{}`", flag.default)));
    facts.push(format!(
        "repeated: {repeat}{}",
        if flag.order_matters() { "; their order matters" } else { "" }
    ));
    facts.push(program.availability(flag.name));
    facts.extend(flag.deprecated.map(|_| format!("deprecated in {}", program.title())));
    Suggestion { label: flag.name.to_owned(), facts, link: Some(program.reference_url()) }
}

fn values_of(program: Program, flag: &str) -> Vec<Suggestion> {
    let Some(kind) = catalog::kind_of_items(flag) else {
        let booleans =
            program.flag(flag).is_ok_and(|facts| facts.kind == "bool").then(|| vec!["true", "false"]);
        return program
            .allowed(flag)
            .map(|(values, _)| values)
            .or(booleans)
            .into_iter()
            .flatten()
            .map(plain)
            .collect();
    };
    let named = program.names(kind).map(|known| {
        let mut item = plain(known.name);
        item.facts.extend((!known.stage().is_empty()).then(|| known.stage().to_owned()));
        item.facts
            .extend(known.is_on_by_default().map(|on| format!("default `{on}` in 1.{}", program.minor)));
        item.facts.extend(program.lock(known).map(|on| format!("locked to `{on}`")));
        item
    });
    named.collect()
}

fn fields_at(place: &Place, minor: u16) -> Option<Vec<Suggestion>> {
    let is_resource = place.path.first().is_some_and(|first| first.contains("\"rancher2_cluster"));
    let (kinds, path): (&[&str], _) = match place.kind {
        _ if is_resource => (&["rancher2_cluster"], &place.path[1..]),
        "" if place.path.is_empty() => return None,
        "" => (
            &["ClusterConfiguration", "InitConfiguration", "cluster.yml", "EncryptionConfiguration"],
            &place.path[..],
        ),
        _ => (std::slice::from_ref(&place.kind), &place.path[..]),
    };
    let (schema, of) = kinds.iter().find_map(|kind| {
        let schema = Kind::named(kind)?.schema?;
        let root = schema
            .root(kind, place.api_version)
            .or_else(|| schema.versions(kind).last().map(|version| &version.of))?;
        let step =
            |of, name: &&str| Some(&schema.fields_within(of).iter().find(|field| field.name == *name)?.of);
        Some((schema, path.iter().chain(&place.key).try_fold(root, step)?))
    })?;
    if place.key.is_some() {
        return Some(
            if matches!(of.shape, Shape::Bool) { vec!["true", "false"] } else { of.choices() }
                .into_iter()
                .map(plain)
                .collect(),
        );
    }
    let fields = schema.fields_within(of).iter().filter(|field| field.releases.covers(minor));
    let describe = |field: &crate::schema::Field| {
        let mut item = plain(field.name);
        item.facts.push(field.of.shape.noun().replace('`', ""));
        item.facts.extend(field.of.is_required().then(|| "required".to_owned()));
        let first = field.releases.first();
        item.facts.extend((first > catalog::oldest_measured()).then(|| format!("from 1.{first}")));
        item
    };
    Some(fields.map(describe).collect())
}

fn plain(label: &str) -> Suggestion {
    Suggestion { label: label.to_owned(), facts: Vec::new(), link: None }
}
