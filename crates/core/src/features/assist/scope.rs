//! Which kind a document is, and which version of its schema applies.

use super::entry;
use super::outline::is_alias;
use super::place::has_cursor;
use crate::base::go;
use crate::catalog::{NameKind, Program};
use crate::diagnostic::Problems;
use crate::model::{Document, Format, Kind, Options, VersionedKind, api_version, header, identify};
use crate::pipeline::formats;
use crate::pipeline::fragment::{self, Language};
use crate::schema::{ArgsField, ArgsForm, Field, Schema, Shape, Type};
use crate::syntax::scalar::Scalar;
use crate::syntax::{EntryForm, Node, Value, placeholder};

#[derive(Clone, Copy)]
pub struct Scope {
    pub kind: &'static Kind,
    pub schema: &'static Schema,
    pub version: &'static Field,
    pub minor: u16,
    /// Whose releases the schema's are, and which applies, if they are not those of Kubernetes.
    pub own_release: Option<(&'static str, u16)>,
    /// False if the text has an `apiVersion` that does not exist, so that `version` is only a guess.
    pub is_certain: bool,
    /// It is a patch whose map of flags becomes a list where the version needs one.
    pub converts_maps: bool,
}

/// The document that has the cursor. A fragment is wrapped in its missing parents.
pub fn recognise(root: &Node, is_hcl: bool, options: &Options) -> Option<Document> {
    for kind in formats::kinds().filter(|kind| is_hcl && kind.is_hcl()) {
        if let Some(body) = root.all(kind.name).find(|body| has_cursor(body)) {
            return Some(Document::new(kind, body.clone()));
        }
    }
    if !header(root, "kind").is_null() {
        // A Pod is not claimed until it runs a component, but its header is enough here.
        let is_named = |kind: &&Kind| {
            let version = header(root, "apiVersion").text_or("");
            header(root, "kind").is(kind.name)
                && kind.schema.is_some_and(|schema| schema.root(kind.name, version).is_some())
        };
        return identify(root, formats::kinds())
            .or_else(|| Some(Document::new(formats::kinds().find(is_named)?, root.clone())));
    }
    let language = if is_hcl { Language::Hcl } else { Language::Yaml };
    let parts = fragment::recognise(root.clone(), language, options, &mut Problems::default());
    parts.into_iter().find(|part| has_cursor(&part.root)).or_else(|| {
        let kind = formats::kinds().find(|kind| !is_hcl && is_being_started(kind, root))?;
        Some(Document::new(kind, root.clone()))
    })
}

/// The first field of a section, such as `services`, is the only sign of a kind without a header while it is typed.
fn is_being_started(kind: &Kind, root: &Node) -> bool {
    const TELLING: usize = 4;
    let (Format::Bare, Some(schema)) = (&kind.format, kind.schema) else { return false };
    let Some(version) = schema.versions(kind.name).last() else { return false };
    schema.fields_within(&version.of).iter().any(|section| {
        let written = root.get(section.name);
        let typed = written.entries().first().map_or(written.text_or(""), |first| &first.name);
        let starts = |field: &Field| typed.len() >= TELLING && field.name.starts_with(typed);
        has_cursor(written) && schema.fields_within(&section.of).iter().any(starts)
    })
}

/// The version that a document's `apiVersion` names, or that the form of its flags shows.
pub fn stated_version(kind: &Kind, root: &Node) -> Option<&'static Field> {
    let versions = kind.schema?.versions(kind.name);
    let written = header(root, "apiVersion");
    versions.iter().find(|version| written.is(version.name)).or_else(|| match versions {
        [older, newer] => (kind.has_newer_form)(root).map(|is_newer| if is_newer { newer } else { older }),
        _ => None,
    })
}

/// A variable with a default has the type of that default.
fn is_variable(text: &str) -> bool {
    placeholder::is_whole(text) && !text.contains([':', '='])
}

impl Scope {
    pub fn of(kind: &'static Kind, root: &Node, minor: u16) -> Option<Self> {
        let schema = kind.schema?;
        let versions = schema.versions(kind.name_in(root));
        let version = stated_version(kind, root)
            .or_else(|| versions.iter().rfind(|version| api_version::is_readable(kind, version, minor)))
            .or(versions.last())?;
        let written = header(root, "apiVersion").known_text();
        let is_certain = !kind.has_header() || written.is_none_or(|written| written == version.name);
        Some(Self { kind, schema, version, minor, own_release: None, is_certain, converts_maps: false })
    }

    /// For a document inside another one. `expected` is empty if it could be of any kind.
    pub fn of_inner(root: &Node, expected: &[VersionedKind], minor: u16) -> Option<Self> {
        let (kind, version) = match expected {
            [] => return Self::of(identify(root, formats::kinds())?.kind, root, minor),
            [only] => only,
            _ => expected.iter().find(|(kind, _)| header(root, "kind").is(kind.name))?,
        };
        let scope = Self::of(kind, root, minor)?;
        if header(root, "apiVersion").is_null() {
            let version = scope.schema.versions(kind.name).iter().find(|own| own.name == *version);
            return Some(Self { version: version.unwrap_or(scope.version), converts_maps: true, ..scope });
        }
        Some(scope)
    }

    /// Prefers the field as this release has it.
    pub fn field(&self, object: &str, name: &str) -> Option<&'static Field> {
        // In some formats, `key+` appends to `key`.
        let name = name.trim_end_matches('+');
        let named = self.schema.fields(object).iter().filter(|field| field.name == name);
        named.max_by_key(|field| self.has(field))
    }

    /// Whether this release has the field.
    pub fn has(&self, field: &Field) -> bool {
        field.releases.covers(self.own_release.map_or(self.minor, |(_, minor)| minor))
    }

    /// Whether a value has only the types, fields, flags and gates that the field `name` of `parent` allows.
    pub fn fits(&self, parent: &str, name: &str, node: &Node, of: &Type) -> bool {
        if (self.kind.args_at)(parent, name).is_some_and(|args| !self.knows_names(args, node)) {
            return false;
        }
        // The formats without a header convert between scalars.
        let is_lenient = !self.kind.has_header();
        match (&of.shape, &node.value) {
            (Shape::Any, _) | (_, Value::Null) | (Shape::Embedded, Value::Map(_)) => true,
            (_, Value::Scalar(text, _)) if is_alias(node) || is_variable(text) => true,
            (Shape::List(item), Value::List(items)) => items.iter().all(|node| self.fits("", "", node, item)),
            (Shape::Map(value), Value::Map(_)) => node.children().all(|node| self.fits("", "", node, value)),
            (Shape::Object(object), Value::Map(entries)) => entries.iter().all(|entry| {
                &*entry.name == "<<"
                    || self.field(object, &entry.name).is_some_and(|field| {
                        self.has(field)
                            && field.of.block().is_some() == (entry.form == EntryForm::Block)
                            && self.fits(name, field.name, &entry.node, &field.of)
                    })
            }),
            (Shape::List(_) | Shape::Map(_) | Shape::Object(_) | Shape::Embedded, _) => false,
            (Shape::Bool, _) if self.kind.is_hcl() => node.is("true") || node.is("false"),
            (Shape::Bool, _) => node.boolean().is_some(),
            (Shape::Integer(min, max), _) => {
                node.integer().is_some_and(|number| (*min..=*max).contains(&number))
            }
            (Shape::Duration, _) => node.text().and_then(go::duration).is_some(),
            (Shape::Float, _) => matches!(node.scalar(), Some(Scalar::Int(_) | Scalar::Float(_))),
            (Shape::IntegerOrString | Shape::DurationOrInteger | Shape::Quantity, _)
                if node.integer().is_some() =>
            {
                true
            }
            _ => node.scalar().is_some_and(|scalar| scalar == Scalar::Text || is_lenient),
        }
    }

    fn knows_names(&self, args: ArgsField, node: &Node) -> bool {
        let program = Program::new(args.component, self.minor);
        let is_known = |name: &str| match args.form {
            ArgsForm::Gates => program.name(NameKind::Gate, name).is_ok(),
            _ => program.flag(name).is_ok(),
        };
        if args.form == ArgsForm::Strings {
            let passes = |name| is_known(name) && (self.kind.hints.passes_flag)(program, name);
            let mut entries = node.items().iter().chain([node]).filter_map(Node::text);
            return entries.all(|entry| passes(entry::name_of(entry)));
        }
        let is_pair = |node: &Node| node.get("name").known_text().is_some_and(is_known);
        is_pair(node)
            || node.entries().iter().all(|entry| &*entry.name == "<<" || is_known(&entry.name))
                && node.items().iter().all(is_pair)
    }
}
