//! Validates a value against a variable's OpenAPI schema.

use std::collections::{HashMap, HashSet};

use regex_lite::Regex;

use super::nearest_declared;
use crate::base::go::net::{Cidr, Url, sloppy_ip};
use crate::base::{Cost, Span, limits};
use crate::diagnostic::wording::{one_of, quote};
use crate::diagnostic::{Problems, UncheckedKind};
use crate::installers::cluster_api::template::pattern;
use crate::installers::cluster_api::webhook::reject;
use crate::secrets::stand_in;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, placeholder};

/// The formats that Kubernetes checks and kubeargs does not. Kubernetes ignores a format that it doesn't know.
const UNCHECKED_FORMATS: &str = "bsonobjectid byte creditcard date date-time datetime duration email hexcolor hostname \
    isbn isbn10 isbn13 k8s-long-name k8s-short-name mac rgbcolor ssn uuid uuid3 uuid4 uuid5";

pub struct Fault {
    pub value: Node,
    reason: String,
    /// The keyword of the schema that the value breaks.
    keyword: Span,
    help: Option<String>,
}

impl Fault {
    pub fn report(self, problems: &mut Problems) {
        reject(problems, &self.value, &self.reason).related(self.keyword, "declared here").help = self.help;
    }
}

pub struct Validator<'a> {
    pub problems: &'a mut Problems,
    patterns: HashMap<String, Option<Regex>>,
    faults: Vec<Fault>,
    /// How many checks could not be made.
    skipped: usize,
}

impl<'a> Validator<'a> {
    pub fn new(problems: &'a mut Problems) -> Self {
        Self { problems, patterns: HashMap::new(), faults: Vec::new(), skipped: 0 }
    }

    pub fn faults(&mut self, value: &Node, schema: &Node, name: &str) -> Vec<Fault> {
        self.check(value, schema, name);
        std::mem::take(&mut self.faults)
    }

    /// Like `faults`, and also finds the properties that the schema lacks.
    pub fn strict_faults(&mut self, value: &Node, schema: &Node, name: &str) -> Vec<Fault> {
        self.unknown_properties(value, schema, name);
        self.faults(value, schema, name)
    }

    fn fault(&mut self, value: &Node, keyword: &Node, reason: String) -> &mut Fault {
        self.faults.truncate(limits::PROBLEMS);
        self.faults.push_mut(Fault { value: value.clone(), reason, keyword: keyword.key, help: None })
    }

    fn may_visit(&mut self, value: &Node, schema: &Node) -> bool {
        let listed = schema.get("properties").entries().len() + schema.get("required").items().len();
        let steps =
            1 + listed * (1 + value.entries().len()) / 16 + value.entries().len() + value.items().len();
        let may_visit = !value.is_unknown() && self.problems.try_spend(Cost::Rendering, steps, value.key);
        self.skipped += usize::from(!may_visit);
        may_visit
    }

    fn check(&mut self, value: &Node, schema: &Node, name: &str) {
        // kubectl may drop a null before Cluster API sees it.
        if value.is_null() || !schema.is_map() || !self.may_visit(value, schema) {
            return;
        }
        if value.text().is_some_and(stand_in::is_of_valid) {
            return;
        }
        let broken = wrong_type(value, schema)
            .or_else(|| self.outside_enum(value, schema))
            .or_else(|| out_of_bounds(value, schema))
            .or_else(|| self.bad_text(value, schema))
            .or_else(|| self.repeated_item(value, schema))
            .or_else(|| self.failed_alternatives(value, schema, name));
        if let Some((keyword, requirement)) = broken {
            self.fault(value, schema.get(keyword), format!("{} must {requirement}", quote(name)));
        }
        schema.get("allOf").items().iter().for_each(|part| self.check(value, part, name));
        value.items().iter().for_each(|item| self.check(item, schema.get("items"), name));
        for entry in value.surviving() {
            self.check(&entry.node, schema_of_property(schema, &entry.name), &entry.name);
        }
        if value.is_map() && !value.entries().iter().any(|entry| placeholder::is_in(&entry.name)) {
            for required in schema.get("required").items() {
                let Some(property) = required.known_text().filter(|name| value.get(name).is_null()) else {
                    continue;
                };
                // A misspelt property has been reported as unknown.
                let suggestion = Some(did_you_mean(property));
                if !self.faults.iter().rev().take(64).any(|fault| fault.help == suggestion) {
                    let reason =
                        format!("{} is missing the required property {}", quote(name), quote(property));
                    self.fault(value, required, reason);
                }
            }
        }
    }

    fn unknown_properties(&mut self, value: &Node, schema: &Node, name: &str) {
        if !schema.is_map() || wrong_type(value, schema).is_some() || !self.may_visit(value, schema) {
            return;
        }
        value.items().iter().for_each(|item| self.unknown_properties(item, schema.get("items"), name));
        let properties = schema.get("properties");
        let takes_any = schema.get("x-kubernetes-preserve-unknown-fields").boolean() == Some(true)
            || !properties.is_map() && !properties.is_null();
        for entry in value.surviving().filter(|entry| !placeholder::is_in(&entry.name)) {
            let inner = schema_of_property(schema, &entry.name);
            if inner.is_null() && !takes_any && !entry.node.is_null() {
                let reason = format!("{} has no property {}", quote(name), quote(&entry.name));
                let may_suggest = self.faults.len() + self.problems.all.len() < limits::SUGGESTIONS;
                let declared = properties.entries().iter().map(|property| &*property.name);
                let near =
                    nearest_declared(&entry.name, declared.take_while(|_| may_suggest)).map(did_you_mean);
                self.fault(&entry.node, properties.or(schema), reason).help = near;
            }
            self.unknown_properties(&entry.node, inner, &entry.name);
        }
    }

    /// Returns whether the budget allows comparing these trees. They must also be known.
    fn may_compare(&mut self, trees: &[&Node]) -> bool {
        let weight = trees.iter().filter_map(|tree| tree.weight(2 * limits::NESTING)).sum();
        let may_compare = self.problems.try_spend(Cost::Rendering, weight, trees[0].key)
            && !trees.iter().any(|tree| tree.contains_unknown());
        self.skipped += usize::from(!may_compare);
        may_compare
    }

    fn outside_enum(&mut self, value: &Node, schema: &Node) -> Option<Broken> {
        let choices = schema.get("enum");
        if choices.items().is_empty() || !self.may_compare(&[value, choices]) {
            return None;
        }
        let own = typed_json(value);
        if choices.items().iter().any(|choice| typed_json(choice) == own) {
            return None;
        }
        let names: Option<Vec<&str>> = choices.items().iter().map(Node::text).collect();
        Some(("enum", format!("be {}", names.map_or("one of the values in its `enum`".to_owned(), one_of))))
    }

    fn repeated_item(&mut self, value: &Node, schema: &Node) -> Option<Broken> {
        let mut seen = HashSet::new();
        let has_repeat = schema.get("uniqueItems").boolean() == Some(true)
            && self.may_compare(&[value])
            && !value.items().iter().all(|item| seen.insert(typed_json(item).to_string()));
        has_repeat.then(|| ("uniqueItems", "not contain an item twice".to_owned()))
    }

    fn bad_text(&mut self, value: &Node, schema: &Node) -> Option<Broken> {
        let text = value.text().filter(|_| value.scalar() == Some(Scalar::Text))?;
        if let Some(source) = schema.get("pattern").set_text() {
            let steps = pattern::weight(source).saturating_mul(1 + text.len()) / Node::BYTES_PER_WEIGHT;
            if !self.problems.try_spend(Cost::Rendering, steps, value.key) {
                self.skipped += 1;
                return None;
            }
            match self.patterns.entry(source.to_owned()).or_insert_with(|| pattern::compile(source)) {
                Some(regex) if regex.is_match(text) => {}
                Some(_) => return Some(("pattern", format!("match {}", quote(source)))),
                None => self.skip(schema.get("pattern"), "a variable's pattern that kubeargs can't run"),
            }
        }
        let format = schema.get("format");
        let (is_valid, noun) = match format.text()? {
            "ipv4" => (sloppy_ip(text).is_some() && text.contains('.'), "an IPv4 address"),
            "ipv6" => (sloppy_ip(text).is_some() && text.contains(':'), "an IPv6 address"),
            "cidr" => (Cidr::parse(text).is_some(), "a range such as `10.0.0.0/16`"),
            "uri" => {
                let has_scheme = Url::parse(text).is_some_and(|url| !url.scheme.is_empty());
                (
                    has_scheme || text.starts_with('/') || text == "*",
                    "a URL with a scheme, or an absolute path",
                )
            }
            other if UNCHECKED_FORMATS.split(' ').any(|name| name == other) => {
                self.skip(format, "the format of a variable");
                return None;
            }
            _ => return None,
        };
        (!is_valid).then(|| ("format", format!("be {noun}")))
    }

    fn skip(&mut self, keyword: &Node, what: &str) {
        self.skipped += 1;
        self.problems.not_checked(UncheckedKind::Expression, keyword.key, what);
    }

    fn failed_alternatives(&mut self, value: &Node, schema: &Node, name: &str) -> Option<Broken> {
        let not = schema.get("not");
        if not.is_map() && self.count_matches(value, std::slice::from_ref(not), name) == Some(1) {
            return Some(("not", "not match the schema under `not`".to_owned()));
        }
        for (keyword, most, how_many) in [("anyOf", usize::MAX, "at least"), ("oneOf", 1, "exactly")] {
            let schemas = schema.get(keyword).items();
            let count = if schemas.is_empty() { None } else { self.count_matches(value, schemas, name) };
            if count.is_some_and(|count| count == 0 || count > most) {
                return Some((keyword, format!("match {how_many} one of the schemas under `{keyword}`")));
            }
        }
        None
    }

    /// `None` if any check was skipped.
    fn count_matches(&mut self, value: &Node, schemas: &[Node], name: &str) -> Option<usize> {
        let (earlier, skipped) = (std::mem::take(&mut self.faults), self.skipped);
        let count = schemas.iter().filter(|schema| self.faults(value, schema, name).is_empty()).count();
        self.faults = earlier;
        (self.skipped == skipped).then_some(count)
    }
}

/// A keyword, and what the value must do to satisfy it.
type Broken = (&'static str, String);

fn did_you_mean(name: &str) -> String {
    format!("did you mean {}?", quote(name))
}

fn schema_of_property<'a>(schema: &'a Node, name: &str) -> &'a Node {
    schema.get("properties").get(name).or(schema.get("additionalProperties"))
}

fn wrong_type(value: &Node, schema: &Node) -> Option<Broken> {
    let is_text = value.scalar() == Some(Scalar::Text);
    if schema.get("x-kubernetes-int-or-string").boolean() == Some(true) {
        let fits = is_text || value.integer().is_some();
        return (!fits).then(|| ("x-kubernetes-int-or-string", "be an integer or a string".to_owned()));
    }
    let kind = schema.get("type").text()?;
    let fits = match kind {
        "object" => value.is_map(),
        "array" => value.is_list(),
        "string" => is_text,
        "boolean" => value.boolean().is_some(),
        "integer" => value.integer().is_some(),
        "number" => number(value).is_some(),
        _ => true,
    };
    (!fits).then(|| ("type", format!("be of type `{kind}`")))
}

fn out_of_bounds(value: &Node, schema: &Node) -> Option<Broken> {
    let (size, [low, high], unit) = match value.scalar() {
        Some(Scalar::Text) => {
            (value.text()?.chars().count() as f64, ["minLength", "maxLength"], "characters")
        }
        Some(_) => (number(value)?, ["minimum", "maximum"], ""),
        None if value.is_list() => (value.items().len() as f64, ["minItems", "maxItems"], "items"),
        None => (value.surviving().count() as f64, ["minProperties", "maxProperties"], "properties"),
    };
    let bounds = [
        (low, -1.0, "exclusiveMinimum", "at least", "above"),
        (high, 1.0, "exclusiveMaximum", "at most", "below"),
    ];
    bounds.into_iter().find_map(|(keyword, side, exclusive, within, strictly_within)| {
        let bound = number(schema.get(keyword))?;
        let is_exclusive = unit.is_empty() && schema.get(exclusive).boolean() == Some(true);
        let requirement = match unit {
            "" => format!("be {} {bound}", if is_exclusive { strictly_within } else { within }),
            unit => format!("have {within} {bound} {unit}"),
        };
        ((size - bound) * side > 0.0 || is_exclusive && size == bound).then_some((keyword, requirement))
    })
}

fn number(node: &Node) -> Option<f64> {
    match node.scalar()? {
        Scalar::Int(value) => Some(value as f64),
        Scalar::Float(value) => Some(value),
        _ => None,
    }
}

fn typed_json(node: &Node) -> serde_json::Value {
    node.to_json(&|text| match crate::syntax::scalar::resolve(text) {
        Scalar::Bool(value) => value.into(),
        Scalar::Int(value) => (value as f64).into(),
        Scalar::Float(value) => value.into(),
        _ => text.into(),
    })
}
