//! A name that may go at the cursor, before it is spelt in the syntax of the text.

use crate::schema::{Shape, Type};

pub struct Offer {
    pub label: &'static str,
    pub facts: Vec<String>,
    pub link: Option<String>,
    /// `None` if it is not valid here, and serves only to describe the word at the cursor.
    pub form: Option<Form>,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// A key, with the kind of value that it takes.
    Key {
        blank: Blank,
        item: Item,
    },
    /// A flag's `name` and its empty `value`.
    Pair(Item),
    /// The `name` of a pair that has no `value` yet.
    PairName,
    /// `name=`, as the first item of a list that does not exist yet.
    FirstEntry,
    /// A whole string.
    Text(Item),
    Boolean,
    /// A word within a string, with what has to go before it and after it.
    Word {
        prefix: &'static str,
        suffix: &'static str,
    },
    /// The `apiVersion` and the `kind` of a new document.
    Header(&'static str),
}

/// Whether what is written is a list item.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Item {
    No,
    /// The item at the cursor.
    This,
    /// The first item of a list that does not exist yet.
    First,
    /// The item after the one that has the cursor.
    Next,
}

/// The value of a new key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blank {
    Text,
    /// Text that often looks like a number or a boolean, and so always gets quotes.
    Quoted,
    Boolean,
    Number,
    List,
    Map,
    HclBlock,
    /// This text, with a NUL where the cursor goes.
    Filled(&'static str),
}

impl Offer {
    pub fn new(label: &'static str, form: Option<Form>) -> Self {
        Self { label, facts: Vec::new(), link: None, form }
    }
}

impl Form {
    pub const WORD: Self = Self::Word { prefix: "", suffix: "" };
}

impl Blank {
    /// For a format in which a key must have a value.
    pub fn filled(of: &Type) -> Self {
        match of.shape {
            Shape::Bool => Self::Filled("\0true"),
            Shape::Integer(..) => Self::Filled("\u{0}0"),
            Shape::Duration => Self::Filled("\u{0}5m"),
            Shape::List(_) => Self::Filled("[\0]"),
            _ => Self::Text,
        }
    }

    pub fn of(of: &Type) -> Self {
        match of.shape {
            _ if of.block().is_some() => Self::HclBlock,
            Shape::Bool => Self::Boolean,
            Shape::Integer(..) | Shape::Float => Self::Number,
            Shape::List(_) => Self::List,
            Shape::Map(_) | Shape::Object(_) | Shape::Embedded => Self::Map,
            _ => Self::Text,
        }
    }
}
