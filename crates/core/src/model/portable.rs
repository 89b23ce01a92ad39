//! What an installer's own fields amount to, so that a conversion can carry more than flags.

use crate::base::Span;
use crate::syntax::Node;

#[derive(Default)]
pub struct Portable {
    pub settings: Vec<Setting>,
    /// What someone who takes the settings to another installer needs to know.
    pub notes: Vec<&'static str>,
}

/// One value, or one item of a list.
#[derive(Clone)]
pub struct Setting {
    /// As k3s and RKE2 name it. Empty if other settings have all that the field says.
    pub name: &'static str,
    pub value: String,
    /// The part of the input that it accounts for.
    pub field: Span,
    /// The name and the content of a file, whose path completes the value.
    pub file: Option<(&'static str, Node)>,
}

impl Setting {
    pub fn new(name: &'static str, value: &str, field: Span) -> Self {
        Self { name, value: value.to_owned(), field, file: None }
    }
}

impl Portable {
    /// Adds a field's text, or each of its items, if the user wrote it.
    pub fn add(&mut self, name: &'static str, field: &Node) {
        for node in field.items().iter().chain([field]).filter(|node| !node.span.is_none()) {
            self.settings.extend(node.set_text().map(|text| Setting::new(name, text, node.span)));
        }
    }
}
