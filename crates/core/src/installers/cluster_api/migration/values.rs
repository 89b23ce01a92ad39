//! Converts the path and the value of one patch operation.

use super::contents::{ANY, Source, is_args};
use super::rules::{Change, Rule};
use super::templated::{Masked, has_action};
use super::tree::{self, below, join};
use super::upgrade::{self, Log};
use super::{flag_list, prune};
use crate::diagnostic::wording::quote;
use crate::syntax::Node;
use crate::syntax::edit::spell::{map, string};

const INTRICATE: &str = "its template builds fields that v1beta2 changed in a way that can't be followed";

/// A value to set in v1beta2.
pub struct Setting {
    pub path: String,
    pub source: Source,
    /// As much of the value as is known.
    pub outline: Node,
    /// The paths and the sources of the flags in a computed value.
    pub flags: Vec<(String, Source)>,
}

pub struct Values<'a> {
    pub kind: &'a str,
    pub rules: &'a [Rule],
    /// The class's variable definitions.
    pub variables: &'a [Node],
}

impl Values<'_> {
    /// Where a field is in v1beta2, and whether its value becomes a number of seconds.
    pub fn paths(&self, old: &str) -> Result<(Vec<String>, bool), String> {
        let (mut path, mut paths, mut is_timed) = (old.to_owned(), Vec::new(), false);
        for rule in self.rules {
            let owner = rule.owner.replace('*', "0");
            let Some(rest) = below(&path, &join(&owner, &rule.from)) else { continue };
            let moved = join(&join(&owner, &rule.to), rest);
            is_timed |= matches!(rule.change, Change::Seconds);
            match rule.change {
                Change::Gone(reason) => {
                    return Err(format!(
                        "it sets {}, which is gone: {reason}",
                        quote(tree::split(&rule.from).1)
                    ));
                }
                Change::SecondsToo => paths.push(moved),
                Change::To | Change::Seconds | Change::ApiGroup => path = moved,
                Change::Args | Change::Strategy | Change::GoneIfEmpty => {}
            }
        }
        paths.push(path);
        Ok((paths, is_timed))
    }

    /// The rules for what is inside the value at a path, each with its place in that value.
    fn inside(&self, path: &str) -> Vec<(String, &Rule)> {
        let path = path.strip_suffix("/-").map_or_else(|| path.to_owned(), |list| join(list, "0"));
        let places = self.rules.iter().filter_map(|rule| {
            let from = join(&rule.owner.replace('*', "0"), &rule.from);
            let rest = below(&from, &path).filter(|rest| !rest.is_empty() || rule.change == Change::Args)?;
            Some((rest.to_owned(), rule))
        });
        places.collect()
    }

    pub fn settings(&self, old: &str, source: &Source, log: &mut Log) -> Result<Vec<Setting>, String> {
        let (paths, is_timed) = self.paths(old)?;
        let path = paths.last().cloned().unwrap_or_default();
        let mut inside = self.inside(old);
        if path != old {
            inside.extend(self.inside(&path));
        }
        let unknown = string("${VALUE}");
        let (source, outline) = match source {
            Source::Value(value) => return self.literal(old, paths, value, log),
            _ if is_timed => {
                return Err("it computes a duration, and v1beta2 needs a number of seconds".to_owned());
            }
            Source::Variable(name) if is_args(old) => {
                let (source, flags) = (
                    flag_list::of_variable(name, &[]).unwrap_or_default(),
                    vec![(join(old, ANY), source.clone())],
                );
                log.notes.push(format!("v1beta2 rejects an empty section, so the variable {} must have a flag if its component has no other setting", quote(name)));
                return Ok(vec![Setting { path, source: Source::Template(source), outline: unknown, flags }]);
            }
            Source::Variable(name) => match inside.iter().find(|(place, _)| self.may_have(name, place)) {
                Some((place, _)) => {
                    return Err(format!(
                        "its variable {} may contain {}, which v1beta2 changed",
                        quote(name),
                        quote(tree::split(place).1)
                    ));
                }
                None => (source.clone(), self.outline(name).unwrap_or(unknown)),
            },
            Source::Template(text) if inside.is_empty() => (source.clone(), unknown),
            Source::Template(text) => {
                return Ok(vec![self.template(old, &path, text, &inside).ok_or(INTRICATE)?]);
            }
        };
        Ok(vec![Setting { path, source, outline, flags: Vec::new() }])
    }

    fn literal(
        &self,
        old: &str,
        mut paths: Vec<String>,
        value: &Node,
        log: &mut Log,
    ) -> Result<Vec<Setting>, String> {
        let mut own = Log::default();
        let new = upgrade::with(self.rules, &tree::nest(old, value.clone()), &mut own)?;
        if own.notes.iter().any(|note| note.ends_with("by hand")) || is_args(old) && value.text().is_some() {
            return Err("its value is unknown or invalid".to_owned());
        }
        // A field inside the value may have moved out of it.
        for (place, _) in self.inside(old).iter().filter(|(place, _)| !tree::at(value, place).is_null()) {
            let moved = self.paths(&join(old, place)).map(|(moved, _)| moved).unwrap_or_default();
            let is_outside = |one: &String| !paths.iter().any(|path| below(one, path).is_some());
            let outside: Vec<String> = moved.into_iter().filter(is_outside).collect();
            paths.extend(outside.into_iter().filter(|_| !old.ends_with("/-")));
        }
        let setting = |path: String| {
            let mut outline = tree::at(&new, &path).clone();
            prune::within(&mut outline, prune::type_at(self.kind, &path), &mut own);
            Setting { path, source: Source::Value(outline.clone()), outline, flags: Vec::new() }
        };
        let settings = paths.into_iter().map(setting).collect();
        log.departures.append(&mut own.departures);
        log.notes.append(&mut own.notes);
        Ok(settings)
    }

    fn template(&self, old: &str, path: &str, text: &str, inside: &[(String, &Rule)]) -> Option<Setting> {
        let masked = Masked::new(text)?;
        for (place, rule) in inside {
            let mut ancestor = place.as_str();
            let field = tree::at(&masked.root, place);
            let is_computed = |node: &Node| node.text().is_some_and(has_action);
            let has_computed_key = |node: &Node| node.entries().iter().any(|entry| has_action(&entry.name));
            // A computed name could repeat another, and a move could take a field out of its branch.
            let is_unsafe = match rule.change {
                Change::Args => is_computed(field) || has_computed_key(field) && field.entries().len() > 1,
                _ => field.is_written() && masked.has_branches(),
            };
            (!is_unsafe).then_some(())?;
            while !ancestor.is_empty() {
                ancestor = tree::split(ancestor).0;
                let node = tree::at(&masked.root, ancestor);
                (!is_computed(node)
                    && !has_computed_key(node)
                    && node.surviving().count() == node.entries().len())
                .then_some(())?;
            }
        }
        let mut log = Log::default();
        let settings = self.literal(old, vec![path.to_owned()], &masked.root, &mut log).ok()?;
        let [Setting { outline, .. }] = &settings[..] else { return None };
        (log.departures.iter().all(|one| one.reason.is_none()) && !tree::is_empty(outline)).then_some(())?;
        let text =
            if tree::is_same(&masked.root, outline) { text.to_owned() } else { masked.rewritten(outline)? };
        let mut flags = Vec::new();
        for (place, _) in inside.iter().filter(|(_, rule)| rule.change == Change::Args) {
            flags.extend(tree::at(&masked.root, place).entries().iter().filter_map(|entry| {
                Some((
                    join(&join(path, place), &tree::escape(&entry.name)),
                    Source::Template(masked.source_of(&entry.node)?),
                ))
            }));
        }
        Some(Setting {
            path: path.to_owned(),
            source: Source::Template(text),
            outline: outline.clone(),
            flags,
        })
    }

    pub fn schema(&self, name: &str) -> &Node {
        let mut steps = name.split('.');
        let first = steps.next().unwrap_or_default();
        let definition = self.variables.iter().find(|one| one.get("name").is(first));
        let root = definition.map_or(Node::MISSING, |one| one.at("schema.openAPIV3Schema"));
        steps.fold(root, |schema, step| schema.get("properties").get(step))
    }

    /// Whether a variable's schema lets its value have something at this place.
    fn may_have(&self, name: &str, place: &str) -> bool {
        let mut schema = self.schema(name);
        for step in place.split('/') {
            if schema.is_null()
                || schema.has_any(&["additionalProperties", "x-kubernetes-preserve-unknown-fields"])
            {
                return true;
            }
            schema =
                if tree::is_index(step) { schema.get("items") } else { schema.get("properties").get(step) };
            if schema.is_null() {
                return false;
            }
        }
        true
    }

    /// The fields that a variable may have.
    fn outline(&self, name: &str) -> Option<Node> {
        fn of(schema: &Node) -> Node {
            let properties = schema.get("properties").entries().iter();
            map(properties.map(|entry| (&*entry.name, of(&entry.node))))
        }
        Some(self.schema(name)).filter(|schema| schema.get("properties").is_map()).map(of)
    }
}
