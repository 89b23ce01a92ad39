//! Validates the variables that a ClusterClass declares.
//!
//! The CRD describes only the top of each schema. Below that, Cluster API's webhook is the first to read it.

use std::collections::HashMap;

use super::values::Validator;
use super::{Rejected, declarations, schema_of};
use crate::base::go::regexp;
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::cluster_api::CONSUMER;
use crate::installers::cluster_api::kinds::SCHEMA;
use crate::installers::cluster_api::webhook::{metadata, reject};
use crate::model::Document;
use crate::schema::{Field, Shape};
use crate::syntax::scalar::Scalar;
use crate::syntax::{Node, placeholder};

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
const COMBINATIONS: [&str; 3] = ["allOf", "anyOf", "oneOf"];
/// What only the schema outside `allOf`, `anyOf`, `oneOf` and `not` may say.
const STRUCTURAL: [&str; 6] = [
    "type",
    "default",
    "additionalProperties",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-int-or-string",
    "x-kubernetes-validations",
];

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Top,
    /// The schema of a property or an item.
    Inner,
    /// Within `allOf`, `anyOf`, `oneOf` or `not`.
    Combined,
}

pub fn check(class: &Document, problems: &mut Problems) -> Rejected {
    let (mut names, mut rejected) = (HashMap::new(), Rejected::new());
    for declared in declarations(class) {
        let (name, schema) = (declared.get("name"), schema_of(declared));
        if let Some(earlier) = name.known_text().and_then(|text| names.insert(text, name.key)) {
            reject(problems, name, "two variables have this name").related(earlier, "first here");
        } else if name.is("builtin") {
            reject(problems, name, "a variable can't be named `builtin`");
        } else if name.known_text().is_some_and(|text| text.contains('.')) {
            reject(problems, name, "a variable's name can't contain a dot");
        }
        metadata(declared.get("metadata").or(declared.get("deprecatedV1Beta1Metadata")), problems);
        structure(schema, Place::Top, class.partial, problems);
        let before = problems.all.len();
        samples(schema, name.text_or(""), &mut Validator::new(problems));
        if problems.all.len() > before && schema.get("default").is_written() {
            rejected.insert(schema.get("default").key);
        }
    }
    rejected
}

fn structure(schema: &Node, place: Place, is_partial: bool, problems: &mut Problems) {
    if schema.is_null() || schema.is_unknown() || place == Place::Top && schema.entries().is_empty() {
        return;
    } else if !schema.is_map() {
        return wrong_type(schema, "a schema must be a map, such as `{type: string}`", problems);
    }
    keywords(schema, place, problems);
    if place == Place::Combined {
        only_constrains(schema, problems);
    } else {
        has_a_shape(schema, place, is_partial, problems);
        metadata(schema.get("x-metadata"), problems);
        rules(schema.get("x-kubernetes-validations"), problems);
    }
    if let Some(reason) = schema.get("pattern").known_text().and_then(regexp::syntax_error) {
        reject(problems, schema.get("pattern"), &format!("this is not a valid regular expression: {reason}"));
    }
    let inner = if place == Place::Combined { place } else { Place::Inner };
    inner_schemas(schema).for_each(|(_, schema)| structure(schema, inner, is_partial, problems));
    let combined =
        COMBINATIONS.iter().map(|keyword| schema.get(keyword)).filter(|list| !is_int_or_string(list));
    for schema in combined.flat_map(Node::items).chain([schema.get("not")]) {
        structure(schema, Place::Combined, is_partial, problems);
    }
}

fn inner_schemas(schema: &Node) -> impl Iterator<Item = (Option<&str>, &Node)> {
    let properties = schema.get("properties").entries().iter().map(|entry| (Some(&*entry.name), &entry.node));
    properties.chain(["items", "additionalProperties"].map(|keyword| (None, schema.get(keyword))))
}

/// The one combination that may name types.
fn is_int_or_string(list: &Node) -> bool {
    matches!(list.items(), [first, second] if first.get("type").is("integer") && second.get("type").is("string"))
}

/// Checks the names and the types of a schema's keywords.
fn keywords(schema: &Node, place: Place, problems: &mut Problems) {
    let fields = SCHEMA.fields("v1beta2.openAPIV3Schema");
    for entry in schema.entries().iter().filter(|entry| !entry.node.is_null() && !entry.node.is_unknown()) {
        let (name, value) = (&*entry.name, &entry.node);
        match fields.iter().find(|field| field.name == name) {
            Some(field) if place == Place::Top && !matches!(field.of.shape, Shape::Any) => {}
            Some(field) => {
                if let Some(noun) = wanted_type(field, value) {
                    wrong_type(value, &format!("`{name}` must be {noun}"), problems);
                }
            }
            None if place == Place::Top || placeholder::is_in(name) => {}
            None => {
                let message =
                    format!("{} is not a keyword of a variable's schema, so it has no effect", quote(name));
                let near = nearest(name, fields.iter().map(|field| field.name));
                problems.at(Code::IgnoredField, value, message).help =
                    near.map(|near| format!("did you mean `{near}`?"));
            }
        }
    }
}

fn wanted_type(field: &Field, value: &Node) -> Option<&'static str> {
    let (fits, noun) = match (field.name, &field.of.shape) {
        ("required", _) => {
            (value.is_list(), "a list of property names, in the schema of the object that has them")
        }
        ("allOf" | "anyOf" | "oneOf", _) | (_, Shape::List(_)) => (value.is_list(), "a list"),
        ("properties", _) | (_, Shape::Object(_)) => (value.is_map(), "a map"),
        (_, Shape::String) => (value.scalar() == Some(Scalar::Text), "a string"),
        (_, Shape::Bool) => (value.boolean().is_some(), "`true` or `false`"),
        (_, Shape::Integer(..)) => (value.integer().is_some(), "an integer"),
        _ => return None,
    };
    (!fits).then_some(noun)
}

fn wrong_type(node: &Node, reason: &str, problems: &mut Problems) {
    problems.at(Code::WrongType, node, format!("{}, because {reason}", CONSUMER.rejects));
}

fn has_a_shape(schema: &Node, place: Place, is_partial: bool, problems: &mut Problems) {
    let is_on = |keyword| schema.get(keyword).boolean() == Some(true) || schema.get(keyword).is_unknown();
    let (takes_any, is_int_or_string) =
        (is_on("x-kubernetes-preserve-unknown-fields"), is_on("x-kubernetes-int-or-string"));
    // At the top, the CRD reports a misspelt keyword.
    let lacks = |keyword| {
        let is_misspelt = || schema.entries().iter().any(|entry| nearest(&entry.name, [keyword]).is_some());
        schema.get(keyword).is_null() && !is_partial && !(place == Place::Top && is_misspelt())
    };
    let kind = schema.get("type");
    if lacks("type") && !takes_any && !is_int_or_string {
        reject(problems, schema, "this schema has no `type`");
    } else if place == Place::Inner && kind.known_text().is_some_and(|kind| !TYPES.contains(&kind)) {
        reject(problems, kind, &format!("`type` must be {}", one_of(TYPES)));
    } else if kind.is("array") && lacks("items") {
        reject(problems, kind, "the schema of an array needs `items`");
    }
    if takes_any && is_int_or_string {
        let reason = "`x-kubernetes-preserve-unknown-fields` conflicts with `x-kubernetes-int-or-string`";
        reject(problems, schema.get("x-kubernetes-preserve-unknown-fields"), reason);
    }
    if schema.get("additionalProperties").is_map() && !schema.get("properties").entries().is_empty() {
        reject(
            problems,
            schema.get("additionalProperties"),
            "`additionalProperties` conflicts with `properties`",
        );
    }
}

fn only_constrains(schema: &Node, problems: &mut Problems) {
    let is_set = |keyword: &&str| {
        let value = schema.get(keyword);
        !value.is_null() && (*keyword == "default" || value.boolean() != Some(false))
    };
    let keywords = STRUCTURAL.into_iter().filter(is_set).map(|keyword| (keyword, schema.get(keyword)));
    let property = Some(("metadata", schema.at("properties.metadata"))).filter(|(_, node)| node.is_written());
    for (name, node) in keywords.chain(property) {
        reject(problems, node, &format!("`{name}` is not allowed within `allOf`, `anyOf`, `oneOf` or `not`"));
    }
}

fn rules(rules: &Node, problems: &mut Problems) {
    for rule in rules.items() {
        let (expression, message) = (rule.get("rule"), rule.get("message"));
        let has_line_break = |node: &Node| node.text_or("").trim().contains(['\r', '\n']);
        if has_line_break(message) {
            reject(problems, message, "a rule's `message` must be one line");
        } else if has_line_break(expression) && message.text_or("").trim().is_empty() {
            reject(problems, expression, "a rule of several lines needs a `message`");
        }
        problems.not_checked(
            UncheckedKind::Expression,
            expression.key.or(rule.key),
            "a CEL rule of a variable",
        );
    }
}

/// Validates the values within a schema. A default must be valid even before its own properties get defaults.
fn samples(schema: &Node, name: &str, validator: &mut Validator) {
    if !schema.is_map() {
        return;
    }
    let mut faults = validator.strict_faults(schema.get("default"), schema, name);
    for sample in schema.get("enum").items().iter().chain([schema.get("example")]) {
        faults.extend(validator.faults(sample, schema, name));
    }
    faults.into_iter().for_each(|fault| fault.report(validator.problems));
    inner_schemas(schema).for_each(|(own, inner)| samples(inner, own.unwrap_or(name), validator));
}
