//! A schema table in memory. A type is parsed when it is first needed, which keeps start-up short.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use regex_lite::Regex;

use crate::catalog::{Releases, overlay, rows};

pub struct Schema {
    text: &'static str,
    objects: OnceLock<HashMap<&'static str, Object>>,
    names: OnceLock<HashMap<&'static str, bool>>,
    ordered_names: OnceLock<Vec<&'static str>>,
}

struct Object {
    rows: &'static str,
    fields: OnceLock<Vec<Field>>,
}

/// A field of an object, or an `apiVersion` of a kind.
pub struct Field {
    pub name: &'static str,
    pub releases: Releases,
    pub of: Type,
}

pub struct Type {
    pub shape: Shape,
    pub limits: Vec<Limit>,
}

pub enum Shape {
    Any,
    String,
    Bool,
    Integer(i128, i128),
    Float,
    Duration,
    DurationOrInteger,
    IntegerOrString,
    Time,
    Quantity,
    Bytes,
    BootstrapToken,
    /// An embedded document, which its installer checks.
    Embedded,
    List(Box<Type>),
    Map(Box<Type>),
    Object(&'static str),
}

/// Lists of names are joined by `|`.
pub enum Limit {
    Required,
    Min(i128),
    Max(i128),
    Enum(&'static str),
    Except(&'static str),
    Pattern(&'static str, OnceLock<Option<Regex>>),
    /// No two items may have the same values in all of these fields.
    Unique(&'static str),
    OneOf(&'static str),
    /// An HCL block, and whether it may repeat.
    Block(bool),
}

impl Schema {
    pub const fn new(text: &'static str) -> Self {
        Self { text, objects: OnceLock::new(), names: OnceLock::new(), ordered_names: OnceLock::new() }
    }

    /// The name of each field of any object, and whether one of that name can hold any text.
    pub fn names(&self) -> &HashMap<&'static str, bool> {
        self.names.get_or_init(|| {
            let mut names = HashMap::new();
            for object in
                self.objects.get_or_init(|| index(self.text)).keys().filter(|name| !name.starts_with('@'))
            {
                for field in self.fields(object) {
                    *names.entry(field.name).or_default() |= field.of.takes_any_text();
                }
            }
            names
        })
    }

    /// The same names, in a fixed order.
    pub fn all_names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.ordered_names.get_or_init(|| {
            let mut seen = HashSet::new();
            rows(self.text)
                .filter_map(|(_, mut columns)| columns.nth(1))
                .filter(|name| seen.insert(*name))
                .collect()
        });
        names.iter().copied()
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'static str> {
        rows(self.text).filter_map(|(_, mut columns)| columns.next()?.strip_prefix('@'))
    }

    /// The `apiVersion`s of a kind.
    pub fn versions(&self, kind: &str) -> &[Field] {
        self.fields(&["@", kind].concat())
    }

    pub fn root(&self, kind: &str, api_version: &str) -> Option<&Type> {
        self.versions(kind).iter().find(|version| version.name == api_version).map(|version| &version.of)
    }

    /// An object's fields across all releases.
    pub fn fields(&self, object: &str) -> &[Field] {
        let Some((name, object)) = self.objects.get_or_init(|| index(self.text)).get_key_value(object) else {
            return &[];
        };
        object.fields.get_or_init(|| {
            let field = |(releases, mut columns): (_, std::str::Split<'static, char>)| {
                Some(Field { releases, name: columns.nth(1)?, of: Type::parse(&mut columns) })
            };
            let documented =
                overlay::of_kind("field").filter(|row| row.column(0) == *name).map(|row| Field {
                    releases: row.releases,
                    name: row.column(1),
                    of: Type::parse(&mut row.columns_from(2)),
                });
            rows(object.rows).filter_map(field).chain(documented).collect()
        })
    }

    /// The fields of an object, or of the objects in a list or a map.
    pub fn fields_within(&self, of: &Type) -> &[Field] {
        match &of.shape {
            Shape::Object(name) => self.fields(name),
            Shape::List(item) | Shape::Map(item) => self.fields_within(item),
            _ => &[],
        }
    }
}

/// The table is sorted, so the rows of each object are adjacent.
fn index(text: &'static str) -> HashMap<&'static str, Object> {
    let mut objects = HashMap::new();
    let (mut current, mut start, mut offset) = ("", 0, 0);
    for line in text.split_inclusive('\n').chain(["\t\t"]) {
        let name = line.split('\t').nth(1).unwrap_or(current);
        if name != current {
            objects.insert(current, Object { rows: &text[start..offset], fields: OnceLock::new() });
            (current, start) = (name, offset);
        }
        offset += line.len();
    }
    objects
}

impl Type {
    pub const ANY: &Self = &Self { shape: Shape::Any, limits: Vec::new() };
    pub const TEXT: &Self = &Self { shape: Shape::String, limits: Vec::new() };

    fn parse(columns: &mut impl Iterator<Item = &'static str>) -> Self {
        let mut words = columns.next().unwrap_or("any").split(' ');
        let shape = match words.next().unwrap_or_default() {
            "any" => Shape::Any,
            "string" => Shape::String,
            "bool" => Shape::Bool,
            "int32" => Shape::Integer(i32::MIN.into(), i32::MAX.into()),
            "uint32" => Shape::Integer(0, u32::MAX.into()),
            "int64" => Shape::Integer(i64::MIN.into(), i64::MAX.into()),
            "float" => Shape::Float,
            "duration" => Shape::Duration,
            "duration-or-int" => Shape::DurationOrInteger,
            "int-or-string" => Shape::IntegerOrString,
            "time" => Shape::Time,
            "quantity" => Shape::Quantity,
            "bytes" => Shape::Bytes,
            "bootstrap-token" => Shape::BootstrapToken,
            "embedded" => Shape::Embedded,
            "list" => Shape::List(Box::new(Self::parse(columns))),
            "map" => Shape::Map(Box::new(Self::parse(columns))),
            name => Shape::Object(name),
        };
        Self { shape, limits: words.filter_map(Limit::parse).collect() }
    }

    fn takes_any_text(&self) -> bool {
        match &self.shape {
            Shape::String => self.choices().is_empty(),
            Shape::List(item) => item.takes_any_text(),
            Shape::Bool | Shape::Integer(..) | Shape::Float | Shape::Time | Shape::Quantity => false,
            Shape::Duration | Shape::DurationOrInteger | Shape::IntegerOrString => false,
            Shape::Any
            | Shape::Bytes
            | Shape::BootstrapToken
            | Shape::Embedded
            | Shape::Map(_)
            | Shape::Object(_) => true,
        }
    }

    /// The values of an enum.
    pub fn choices(&self) -> Vec<&'static str> {
        let values = self
            .limits
            .iter()
            .filter_map(|limit| if let Limit::Enum(values) = limit { Some(*values) } else { None });
        values.flat_map(|values| values.split('|')).collect()
    }

    /// For an HCL block, whether it may repeat.
    pub fn block(&self) -> Option<bool> {
        self.limits
            .iter()
            .find_map(|limit| if let Limit::Block(repeats) = limit { Some(*repeats) } else { None })
    }

    pub fn has_minimum(&self) -> bool {
        self.limits.iter().any(|limit| matches!(limit, Limit::Min(1..)))
    }

    pub fn has_unique_items(&self) -> bool {
        self.limits.iter().any(|limit| matches!(limit, Limit::Unique(_)))
    }

    pub fn is_required(&self) -> bool {
        self.limits.iter().any(|limit| matches!(limit, Limit::Required))
    }
}

impl Limit {
    fn parse(word: &'static str) -> Option<Self> {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        Some(match name {
            "block" | "blocks" => Self::Block(name == "blocks"),
            "required" => Self::Required,
            "min" => Self::Min(value.parse().ok()?),
            "max" => Self::Max(value.parse().ok()?),
            "enum" => Self::Enum(value),
            "except" => Self::Except(value),
            "pattern" => Self::Pattern(value, OnceLock::new()),
            "unique" => Self::Unique(value),
            "one-of" => Self::OneOf(value),
            _ => return None,
        })
    }
}

impl Shape {
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Any => "anything",
            Self::String => "text",
            Self::Bool => "`true` or `false`",
            Self::Integer(..) => "an integer",
            Self::Float => "a number",
            Self::Duration | Self::DurationOrInteger => "a duration such as `1m30s`",
            Self::IntegerOrString => "an integer or text",
            Self::Time => "a time such as `2030-01-02T15:04:05Z`",
            Self::Quantity => "a quantity such as `100Mi`",
            Self::Bytes => "base64 text",
            Self::BootstrapToken => "6 lower-case letters or digits, a dot, and 16 more",
            Self::List(_) => "a list",
            Self::Map(_) | Self::Object(_) | Self::Embedded => "a map",
        }
    }
}
