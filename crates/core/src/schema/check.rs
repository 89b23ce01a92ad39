//! Checks a tree against its schema, and reports every problem in one pass.

use super::{ArgsAt, ArgsField, ArgsForm, Consumer, Field, Scalars, Schema, Shape, Type};
use crate::base::go;
use crate::catalog::{self, Target};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Problems, Remedy};
use crate::syntax::scalar::Scalar;
use crate::syntax::{EntryForm, Node, Style, Value, placeholder};

pub struct Checker<'a> {
    pub schema: &'static Schema,
    pub consumer: Consumer,
    pub args_at: ArgsAt,
    pub target: Target,
    /// The document is an excerpt, so missing fields are not reported.
    pub partial: bool,
    pub problems: &'a mut Problems,
    /// The path from the root to the current node.
    pub path: Vec<Step<'a>>,
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Empty for a list item.
    pub name: &'a str,
    pub of: &'static Type,
}

impl<'a> Checker<'a> {
    pub fn check(&mut self, name: &'a str, node: &'a Node, of: &'static Type) {
        if node.is_null() || node.is_unknown() || self.problems.is_full() {
            return;
        }
        self.path.push(Step { name, of });
        let fits = match (&of.shape, &node.value) {
            (Shape::Embedded, Value::Map(_)) => true,
            (Shape::Any, _) => {
                self.check_free_form(node);
                true
            }
            (Shape::List(item), Value::List(items)) => {
                items.iter().for_each(|node| self.check("", node, item));
                true
            }
            (Shape::Map(value), Value::Map(_)) => {
                self.check_map(node, value);
                true
            }
            (Shape::Object(name), Value::Map(_)) => {
                self.check_object(node, self.schema.fields(name));
                true
            }
            (shape, _) => self.check_scalar(node, shape),
        };
        if fits {
            self.check_limits(node, of);
        } else {
            self.report_wrong_type(node, &of.shape);
        }
        self.path.pop();
    }

    fn check_map(&mut self, node: &'a Node, value: &'static Type) {
        self.check_duplicates(node, &[]);
        for entry in node.entries() {
            self.check_key_coercion(entry);
            self.check(&entry.name, &entry.node, value);
        }
    }

    fn check_object(&mut self, node: &'a Node, fields: &'static [Field]) {
        self.check_duplicates(node, fields);
        let minor = self.target.minor();
        let mut has_unknown_key = false;
        for entry in node.entries() {
            match fields.iter().find(|field| field.name == &*entry.name && field.releases.covers(minor)) {
                Some(field) if field.of.block().is_some() != (entry.form == EntryForm::Block) => {
                    let (is, help) = match field.of.block() {
                        Some(_) => ("a block, not an attribute", "remove the `=`"),
                        None => ("an attribute, not a block", "add `=` before the brace"),
                    };
                    self.reject(Code::UnknownField, &entry.node, &format!("{} is {is}", quote(&entry.name)))
                        .help(help);
                }
                Some(field) => self.check(&entry.name, &entry.node, &field.of),
                None if self.problems.is_full() => return,
                None if placeholder::is_in(&entry.name) => has_unknown_key = true,
                None => self.report_unknown(node, entry, fields),
            }
        }
        if self.partial || has_unknown_key {
            return;
        }
        for field in fields.iter().filter(|field| field.of.is_required() && node.get(field.name).is_null()) {
            let key = node.get(field.name).key.or(node.key);
            let reason = format!("{} is missing the required field `{}`", self.subject(), field.name);
            let may_be_patch = self.path.len() == 2 && self.consumer.is_often_patched;
            let problem = self.reject(Code::InvalidValue, node, &reason);
            problem.span = key;
            problem.help = may_be_patch
                .then(|| "if this is a kustomize patch, check the output of `kustomize build`".to_owned());
        }
    }

    fn check_free_form(&mut self, node: &Node) {
        self.check_duplicates(node, &[]);
        node.children().for_each(|child| self.check_free_form(child));
    }

    /// Returns whether the type matches. A bad value of the right type is reported here.
    fn check_scalar(&mut self, node: &Node, shape: &Shape) -> bool {
        let (Some(scalar), Some(text)) = (node.scalar(), node.text()) else { return false };
        if text.starts_with(['“', '‘', '”']) && matches!(node.value, Value::Scalar(_, Style::Plain)) {
            let problem = self.problems.at(
                Code::SuspiciousValue,
                node,
                "YAML does not treat curly quotes as quotes, so they become part of this value",
            );
            problem.help("replace them with straight quotes").remedy(Remedy::Quote(node.span));
        }
        if self.consumer.scalars != Scalars::Kubernetes {
            return self.check_converted(node, shape);
        }
        let well_formed = match (shape, scalar) {
            (Shape::String | Shape::IntegerOrString, Scalar::Text) | (Shape::Bool, Scalar::Bool(_)) => true,
            (Shape::Float | Shape::Quantity, Scalar::Int(_) | Scalar::Float(_)) => true,
            (Shape::Duration | Shape::DurationOrInteger, Scalar::Text) => go::duration(text).is_some(),
            (Shape::Time, Scalar::Text) => go::text::is_time(text),
            (Shape::Quantity, Scalar::Text) => go::is_quantity(text.trim()),
            (Shape::Bytes, Scalar::Text) => go::text::decode_base64(text).is_some(),
            (Shape::BootstrapToken, Scalar::Text) => go::text::is_bootstrap_token(text),
            (Shape::Integer(min, max), _)
                if node.integer().is_some_and(|value| (*min..=*max).contains(&value)) =>
            {
                true
            }
            (Shape::IntegerOrString | Shape::DurationOrInteger, _) if node.integer().is_some() => true,
            _ => return false,
        };
        if !well_formed {
            self.reject(Code::InvalidValue, node, &format!("{} must be {}", self.subject(), shape.noun()));
        }
        self.check_octal(node);
        true
    }

    /// Like `check_scalar`, for consumers that convert between types.
    fn check_converted(&mut self, node: &Node, shape: &Shape) -> bool {
        let (scalars, typed) = (self.consumer.scalars, node.text_or(""));
        if matches!(shape, Shape::String) {
            self.check_text_coercion(node);
        }
        match shape {
            Shape::String => true,
            Shape::Bool if scalars == Scalars::Hcl => {
                matches!(typed, "true" | "false")
                    || matches!(node.value, Value::Scalar(_, Style::Quoted)) && matches!(typed, "0" | "1")
            }
            Shape::Bool => node.boolean().is_some(),
            Shape::Integer(min, max) => {
                scalars.integer(node).is_some_and(|value| (*min..=*max).contains(&value))
            }
            Shape::Float => scalars.integer(node).is_some(),
            Shape::Duration => node.integer().is_none() && go::duration(typed).is_some(),
            _ => false,
        }
    }

    pub(super) fn reject(&mut self, code: Code, node: &Node, reason: &str) -> &mut Problem {
        self.problems.at(code, node, format!("{}, because {reason}", self.consumer.rejects))
    }

    /// Names the current node in a message.
    pub(super) fn subject(&self) -> String {
        match self.path.as_slice() {
            [.., list, Step { name: "", .. }] => format!("an item of {}", quote(list.name)),
            [.., step] => quote(step.name),
            [] => "the document".to_owned(),
        }
    }

    /// The field of flags that is `levels_up` above the current node.
    pub(super) fn args_field(&self, levels_up: usize) -> Option<ArgsField> {
        let [.., owner, args] = self.path.get(..self.path.len().checked_sub(levels_up)?)? else {
            return None;
        };
        self.flags_in(owner.name, args.name)
    }

    pub(super) fn flags_in(&self, parent: &str, field: &str) -> Option<ArgsField> {
        (self.args_at)(parent, field).filter(|args| args.form != ArgsForm::Gates)
    }

    /// Whether the schema is complete, so that a field missing from it is definitely an error.
    pub(super) fn knows_all_fields(&self) -> bool {
        let package = match self.path.first().map(|root| &root.of.shape) {
            Some(Shape::Object(name)) => name.split('/').next().unwrap_or_default(),
            _ => "",
        };
        self.consumer.has_fixed_schema || catalog::knows_all_fields(package, self.target.minor())
    }
}
