//! Completion and hover for an editor.

mod place;

use serde::{Deserialize, Serialize};

use crate::base::{Order, Source};
use crate::catalog::{self, FlagFacts, NameKind, Program, Repeat};
use crate::model::{Kind, Options, group_of};
use crate::pipeline::formats;
use crate::schema::{ArgsField, ArgsForm, Field, Shape};
use place::Place;

/// The completions for a position. An item that equals `word` describes what is there now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestions {
    /// The word at the position, and the column where it starts.
    pub word: String,
    pub column: usize,
    pub items: Vec<Suggestion>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suggestion {
    pub label: String,
    /// The type or the feature stage, followed by other details.
    pub facts: Vec<String>,
    /// The upstream reference page.
    pub link: Option<String>,
}

/// Suggests flag names, feature gates, enum values or schema fields for a position. The text does not have to
/// parse. Uses the release in `options`, or the newest that kubeargs has data for.
pub fn suggest(source: &Source, options: &Options, line: usize, column: usize) -> Suggestions {
    let Some(place) = Place::find(source.text(), line, column) else { return Suggestions::default() };
    let minor = options.kubernetes_version.map_or(catalog::NEWEST_DOCUMENTED, |version| version.minor);
    let (kinds, path) = kinds_at(&place);
    let items = flags_at(&place, &kinds, minor)
        .or_else(|| fields_at(&place, &kinds, path, minor))
        .unwrap_or_default();
    Suggestions { word: place.word.to_owned(), column: place.word_column, items }
}

/// The kinds that the document could be, and the path to the cursor within it.
fn kinds_at<'a>(place: &'a Place) -> (Vec<&'static Kind>, &'a [&'a str]) {
    let opens = |kind: &&Kind| {
        kind.is_hcl() && place.path.first().is_some_and(|first| first.contains(&format!("\"{}", kind.name)))
    };
    if let Some(resource) = formats::kinds().find(opens) {
        return (vec![resource], &place.path[1..]);
    }
    let mut kinds: Vec<&Kind> =
        formats::kinds().filter(|kind| place.kind.is_empty() || kind.name == place.kind).collect();
    kinds.order_by_key(|kind| kind.group != group_of(place.api_version) && !place.api_version.is_empty());
    (kinds, &place.path)
}

fn args_field(place: &Place, kinds: &[&Kind]) -> Option<ArgsField> {
    let (field, parents) = place.path.split_last()?;
    let of_kind = |kind: &Kind| (kind.args_at)(parents.last().unwrap_or(&place.kind), field);
    // Other projects embed these sections too. `featureGates` means something different in each kind.
    let flags = formats::kinds().filter_map(of_kind).find(|args| args.form != ArgsForm::Gates);
    flags.or_else(|| of_kind(kinds.first().filter(|_| !place.kind.is_empty())?))
}

fn flags_at(place: &Place, kinds: &[&Kind], minor: u16) -> Option<Vec<Suggestion>> {
    let args = args_field(place, kinds);
    let (component, flag) = match (args.map(|args| args.component), place.key) {
        (Some(component), key) if args?.form == ArgsForm::Gates => {
            key.is_none().then_some((component, Some("feature-gates")))?
        }
        (Some(component), Some("name")) => (component, None),
        (Some(component), Some("value")) => (component, Some(place.name_beside?)),
        (Some(_), None) if place.is_in_item => return None,
        (Some(component), key) => (component, key),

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
        Repeat::Appends => "the values accumulate, and are not split at commas",
        Repeat::AppendsItems => "the values accumulate, and are split at commas",
        Repeat::Merges => "the maps are merged",
        Repeat::Rejected => "the component will not start",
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
    let Some(kind) = NameKind::of_items(flag) else {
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

fn fields_at(place: &Place, kinds: &[&Kind], path: &[&str], minor: u16) -> Option<Vec<Suggestion>> {
    // Without a `kind`, these paths match too many kinds to choose one.
    if place.kind.is_empty() && matches!(place.path.first(), None | Some(&("spec" | "metadata"))) {
        return None;
    }
    let (schema, of) = kinds.iter().find_map(|kind| {
        let schema = kind.schema?;
        let root = schema
            .root(kind.name, place.api_version)
            .or_else(|| schema.versions(kind.name).last().map(|version| &version.of))?;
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
    let describe = |field: &Field| {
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
