//! Turns a patch's operations on a v1beta1 template into ones with the same effect in v1beta2.
//!
//! Cluster API lets a patch prepend or append to a list, but not address any other item. So a new flag is added
//! to the list, and any other change to a flag writes the whole list again.

use super::conditions::{INTRICATE_CONDITION, When, combine, expression};
use super::contents::{ANY, Contents, Source, is_args};
use super::tree::{self, below, join, split};
use super::upgrade::{DEFAULT_STRATEGY, Log};
use super::values::{Setting, Values};
use super::{emptiness, flag_list, prune};
use crate::base::Span;
use crate::diagnostic::wording::quote;
use crate::schema::Shape;
use crate::syntax::Node;
use crate::syntax::edit::spell::{list, map, string};
use crate::syntax::edit::{Departure, pair};

pub struct Converter<'a> {
    pub values: Values<'a>,
    pub contents: &'a mut Contents,
    pub log: &'a mut Log,
    pub operations: Vec<Node>,
    /// Operations that make a parent, each with the `enabledIf` under which nothing else has made it.
    pub preparations: Vec<(String, Node)>,
}

impl Converter<'_> {
    pub fn convert(&mut self, old: &Node) -> Result<(), String> {
        let path = old.get("path").known_text().and_then(|path| path.strip_prefix('/'));
        let (op, path) =
            old.get("op").known_text().zip(path).ok_or("its `op` or `path` is unknown or invalid")?;
        let source = match (old.at("valueFrom.variable").text(), old.at("valueFrom.template").text()) {
            _ if op == "remove" => None,
            _ if op != "add" && op != "replace" => return Err(format!("{} is not an operation", quote(op))),
            (Some(name), None) if old.get("value").is_null() => Some(Source::Variable(name.to_owned())),
            (None, Some(text)) if old.get("value").is_null() => Some(Source::Template(text.to_owned())),
            (None, None) if !old.get("value").is_null() => Some(Source::Value(old.get("value").clone())),
            _ => return Err("it needs exactly one value".to_owned()),
        };
        self.note_displaced(path);
        match source {
            _ if is_args(split(path).0) => self.flag(op, path, source)?,
            None => self.values.paths(path)?.0.iter().try_for_each(|path| self.remove(path))?,
            Some(source) => {
                self.note_if_empty(old, path, &source)?;
                for setting in self.values.settings(path, &source, self.log)? {
                    self.set(op, setting)?;
                }
            }
        }
        // The last new operation continues the old one, so that its text is edited and not written anew.
        if let Some(last) = self.operations.last_mut().filter(|last| last.span.is_none()) {
            last.span = old.span;
        }
        let respelt = ["op", "path", "valueFrom"].map(|name| old.get(name).span);
        self.log.departures.extend(respelt.map(Departure::respelt));
        if tree::is_empty(old.get("value")) {
            self.log.departures.push(Departure::respelt(old.get("value").span));
        }
        Ok(())
    }

    fn note_if_empty(&mut self, operation: &Node, old: &str, source: &Source) -> Result<(), String> {
        let path = self.values.paths(old)?.0.pop().unwrap_or_default();
        let needed = emptiness::needed_variable(operation, &self.values, self.contents);
        let own = self.contents.condition.as_deref();
        if emptiness::may_be_empty(&path, source, &self.values)
            && prune::type_at(self.values.kind, &path).has_minimum()
            && !needed.zip(own).is_some_and(|(variable, own)| emptiness::requires(own, &variable))
        {
            self.log.notes.push(format!(
                "v1beta2 rejects an empty value, so the patch that computes {} must be disabled when it has nothing to set",
                quote(split(&path).1)
            ));
        }
        Ok(())
    }

    /// A field that has moved into another section is lost when a patch sets or removes that section.
    fn note_displaced(&mut self, section: &str) {
        for rule in self.values.rules {
            let [old, new] = [&rule.from, &rule.to].map(|path| join(&rule.owner, path));
            let has_moved_in =
                !rule.to.is_empty() && below(&new, section).is_some() && below(&old, section).is_none();
            if has_moved_in && self.contents.children(split(&new).0).iter().any(|fact| fact.path == new) {
                self.log.notes.push(format!(
                    "{} is now {} in {}, so a patch that sets or removes that whole section drops it; add it to the patch",
                    quote(split(&old).1),
                    quote(split(&new).1),
                    quote(split(section).1)
                ));
            }
        }
    }

    fn note_if_optional(&mut self, flag: &str, source: &Source) {
        if emptiness::is_optional(source, &self.values, self.contents.condition.as_deref()) {
            self.log.notes.push(format!(
                "v1beta2 doesn't drop a flag whose template gives nothing, so {} needs a patch of its own, \
                 which is disabled when it has no value",
                quote(split(flag).1)
            ));
        }
    }

    fn set(&mut self, op: &str, Setting { path, source, outline, flags }: Setting) -> Result<(), String> {
        let is_literal = matches!(source, Source::Value(_));
        let is_in_list = path.split('/').any(tree::is_index);
        let is_rejected =
            outline.is_null() || prune::is_rejected(&outline, prune::type_at(self.values.kind, &path));
        if is_literal && is_rejected && !is_in_list {
            return self.remove(&path);
        }
        flags.iter().for_each(|(path, source)| self.note_if_optional(path, source));
        self.make_parents(&path)?;
        let op = if op == "replace" && self.contents.surely_has(&path) { op } else { "add" };
        self.operations.push(operation(op, &path, Some(&source)));
        if !is_in_list {
            self.contents.set(&path, &outline, is_literal);
            flags.into_iter().for_each(|(path, source)| self.contents.explain(&path, source));
        }
        Ok(())
    }

    /// Also removes each parent that would be left empty.
    fn remove(&mut self, mut path: &str) -> Result<(), String> {
        if self.contents.cases(path).is_empty() {
            return Ok(());
        }
        let is_only_child =
            |path: &str| self.contents.children(split(path).0).iter().all(|fact| fact.path == path);
        while path.matches('/').count() > 3
            && is_only_child(path)
            && prune::is_rejected(&map([]), prune::type_at(self.values.kind, split(path).0))
        {
            path = split(path).0;
        }
        if !self.contents.surely_has(path) {
            self.make_parents(path)?;
            self.operations.push(operation("add", path, Some(&Source::Value(empty(self.values.kind, path)))));
        }
        self.operations.push(operation("remove", path, None));
        self.contents.remove(path);
        Ok(())
    }

    /// v1beta2 stores no empty section, so one that a patch could rely on in v1beta1 may be missing.
    fn make_parents(&mut self, path: &str) -> Result<(), String> {
        for (end, _) in path.match_indices('/') {
            let parent = &path[..end];
            if tree::is_index(split(parent).1) {
                break;
            }
            if self.contents.surely_has(parent) {
                continue;
            }
            let making = operation("add", parent, Some(&Source::Value(empty(self.values.kind, parent))));
            let cases = self.contents.cases(parent);
            if cases.is_empty() {
                self.operations.push(making);
            } else {
                self.preparations.push((self.unless(&cases).ok_or(INTRICATE_CONDITION)?, making));
            }
            self.contents.ensure(parent);
        }
        Ok(())
    }

    /// An `enabledIf` for when the current patch is enabled and none of the cases holds.
    fn unless(&self, cases: &[When]) -> Option<String> {
        let cases: Vec<String> = cases.iter().map(expression).collect::<Option<_>>()?;
        let mut terms = vec![format!("(not {})", combine("or", &cases))];
        if let Some(own) = &self.contents.condition {
            terms.insert(0, expression(&vec![(own.clone(), true)])?);
        }
        Some(format!("{{{{ if {} }}}}true{{{{ end }}}}", combine("and", &terms)))
    }

    fn flag(&mut self, op: &str, path: &str, source: Option<Source>) -> Result<(), String> {
        let (args, name) = (split(path).0, tree::unescape(split(path).1));
        let source = match source {
            Some(Source::Value(value)) => {
                Some(Source::Value(string(value.text().ok_or("a flag's value must be a string")?)))
            }
            other => other,
        };
        source.iter().for_each(|source| self.note_if_optional(path, source));
        let is_new = self.contents.cases(path).is_empty();
        if is_new && op != "add" {
            return Err(format!("it fails already, as there is no flag {} to {op}", quote(&name)));
        }
        match source {
            Some(source) if is_new => {
                self.make_parents(path)?;
                self.add_flag(args, &name, &source);
                self.contents.set_flag(path, source);
                return Ok(());
            }
            Some(source) => self.contents.set_flag(path, source),
            None => self.contents.remove(path),
        }
        self.write_flags(args, &name)
    }

    /// A computed value goes to the first item, which is the only one that a path can lead into.
    fn add_flag(&mut self, args: &str, name: &str, source: &Source) {
        let (place, value) = match source {
            Source::Value(value) => ("-", value.text_or("")),
            _ => ("0", ""),
        };
        self.operations.push(operation("add", &join(args, place), Some(&Source::Value(pair(name, value)))));
        if place == "0" {
            self.operations.push(operation("add", &join(args, "0/value"), Some(source)));
        }
    }

    fn write_flags(&mut self, args: &str, changed: &str) -> Result<(), String> {
        let facts = self.contents.children(args);
        if facts.is_empty() {
            return self.remove(args);
        }
        let unnamed = facts.iter().filter(|fact| split(&fact.path).1 == ANY).count();
        if self.contents.cases(&join(args, ANY)).len() > unnamed
            || facts.iter().any(|fact| fact.value.is_none())
        {
            return Err(format!(
                "it must write the whole list to set or remove {}, but an earlier patch computes that list",
                quote(changed)
            ));
        }
        if unnamed == 0 && facts.iter().all(|fact| !fact.when.is_empty()) {
            return Err(format!(
                "removing {} may leave an empty list, which v1beta2 rejects",
                quote(changed)
            ));
        }
        self.make_parents(args)?;
        self.contents.ensure(args);
        // What this definition has done to the list so far is part of the new list.
        let is_on_list =
            |one: &mut Node| below(one.get("path").text_or("").trim_start_matches('/'), args).is_some();
        let overwritten = self.operations.extract_if(.., is_on_list).filter(|one| !one.span.is_none());
        let reason = "it is merged into a later operation of its patch, which sets the whole list";
        self.log.departures.extend(overwritten.map(|one| Departure::gone(one.span, reason)));
        self.log.notes.push(format!(
            "a patch can't address an item of a list, so one that changes a flag now sets all of {}; keep it in step with the template",
            quote(&format!("{}.{}", split(split(args).0).1, split(args).1))
        ));
        if unnamed > 0 || facts.iter().any(|fact| !fact.when.is_empty()) {
            let template = facts.iter().map(flag_list::lines).collect::<Result<String, _>>()?;
            self.operations.push(operation("add", args, Some(&Source::Template(template))));
            return Ok(());
        }
        let (mut literal, mut computed) = (Vec::new(), Vec::new());
        for fact in facts {
            let name = tree::unescape(split(&fact.path).1);
            match fact.value {
                Some(Source::Value(value)) => literal.push(pair(&name, value.text_or(""))),
                source => computed.extend(source.map(|source| (name, source))),
            }
        }
        self.operations.push(operation("add", args, Some(&Source::Value(list(literal)))));
        computed.iter().for_each(|(name, source)| self.add_flag(args, name, source));
        Ok(())
    }
}

/// The least that a parent needs, until the next operation fills it.
fn empty(kind: &str, path: &str) -> Node {
    match prune::type_at(kind, path).shape {
        Shape::List(_) => list([]),
        _ if path.ends_with("/rollout/strategy") => map([("type", string(DEFAULT_STRATEGY))]),
        _ => map([]),
    }
}

fn operation(op: &str, path: &str, source: Option<&Source>) -> Node {
    let value = source.map(|source| match source {
        Source::Value(value) => ("value", value.clone()),
        Source::Variable(name) => ("valueFrom", map([("variable", string(name))])),
        Source::Template(text) => ("valueFrom", map([("template", string(text))])),
    });
    Node::map(
        Span::NONE,
        [("op", string(op)), ("path", string(&format!("/{path}")))].into_iter().chain(value),
    )
}
