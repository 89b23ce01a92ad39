//! Finds out what a field holds, from its name and the fields above it.

use super::flags;
use crate::base::Span;
use crate::diagnostic::wording::nearest;
use crate::model::{Content, Contents, Kind};
use crate::pipeline::cloud_init;
use crate::schema::ArgsForm;
use crate::secrets::is_secret_name;
use crate::syntax::Node;

/// A shorter name is too easily near another.
const SHORTEST_TYPO: usize = 5;

/// Other objects may refer to one of an unknown kind.
static OF_OTHER_KINDS: Contents = Contents::new(&[&[(
    Content::Harmless,
    "apiVersion kind metadata.name metadata.namespace metadata.type",
)]]);

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// `None` in a document that kubeargs doesn't know.
    pub kind: Option<&'static Kind>,
    pub contents: &'static Contents,
    pub name: &'a str,
    pub content: Content,
    /// The values in this span are left out, and put back, as one.
    pub group: Span,
    /// It is part of a Go template, whose actions must stay balanced.
    pub is_in_template: bool,
    /// How many embedded files it is inside.
    pub depth: usize,
}

impl Field<'_> {
    pub fn root(kind: Option<&'static Kind>) -> Self {
        let contents = kind.map_or(&OF_OTHER_KINDS, |kind| kind.contents);
        Self {
            kind,
            contents,
            name: "",
            content: Content::Fields,
            group: Span::NONE,
            is_in_template: false,
            depth: 0,
        }
    }

    /// The root of a document that is not checked. Its values are left out, and put back, as one.
    pub fn of_other(root: &Node) -> Self {
        match cloud_init::is_user_data(root) {
            true => Self { contents: &cloud_init::CONTENTS, ..Self::root(None) },
            false => Self { group: root.span, ..Self::root(None) },
        }
    }

    pub fn is_in_other_document(&self) -> bool {
        std::ptr::eq(self.contents, &OF_OTHER_KINDS)
    }

    /// Whether it should be a map of harmless settings, such as feature gates.
    pub fn has_harmless_entries(&self) -> bool {
        matches!(self.contents.get(self.name, "*"), Some(Content::Harmless))
    }

    /// Whether it is a list of `name=value`, where a flag needs no dashes.
    pub fn holds_entries(&self) -> bool {
        self.kind
            .and_then(|kind| (kind.args_at)("", self.name))
            .is_some_and(|args| args.form == ArgsForm::Strings)
    }

    /// The root of a document inside this field.
    pub fn inner(self, kind: Option<&'static Kind>) -> Self {
        Self {
            group: self.group,
            is_in_template: self.is_in_template,
            depth: self.depth + 1,
            ..Self::root(kind)
        }
    }

    pub fn holding(self, content: Content) -> Self {
        Self { content, ..self }
    }

    /// `may_guess` allows the slow search for the field that a misspelt name stands for.
    pub fn child<'c>(
        &self,
        name: &'c str,
        has_fields: bool,
        may_guess: &mut impl FnMut() -> bool,
    ) -> Field<'c> {
        let is_secret = || !has_fields && is_secret_name(name);
        let (name, content) = match self.content {
            Content::Flags => (name, flags::content_of(name)),
            Content::Environment if name == "valueFrom" => (name, Content::Fields),
            Content::Variable if is_secret() => (name, Content::Secret),
            Content::Variable
            | Content::Environment
            | Content::Script
            | Content::Secret
            | Content::Private => (name, self.content),
            _ => match self.look_up(name, has_fields) {
                Some(content) => (name, content),
                None if name.len() >= SHORTEST_TYPO && self.kind.is_some() && may_guess() => {
                    self.guess(name, has_fields)
                }
                None => (name, Content::Fields),
            },
        };
        Field { name, content, ..*self }
    }

    /// `None` if the kind has no such field anywhere.
    fn look_up(&self, name: &str, has_fields: bool) -> Option<Content> {
        let (contents, of_any_name) = (self.contents, self.contents.get(self.name, "*"));
        let listed = contents
            .get(self.name, name)
            .or_else(|| of_any_name.is_none().then(|| contents.get("*", name))?);
        let by_name = || (!has_fields && is_secret_name(name)).then_some(Content::Secret);
        let by_type = || {
            let is_text = self.kind?.schema?.names().get(name)?;
            Some(if *is_text { Content::Fields } else { Content::Harmless })
        };
        listed.or_else(by_name).or(of_any_name).or_else(by_type)
    }

    /// A misspelt field holds what the right one would. So does a flag that is written outside of its section.
    fn guess<'c>(&self, name: &'c str, has_fields: bool) -> (&'c str, Content) {
        let of_schema =
            self.kind.and_then(|kind| kind.schema).into_iter().flat_map(|schema| schema.all_names());
        match nearest(name, self.contents.names().chain(of_schema)) {
            Some(meant) => match self.look_up(meant, has_fields) {
                // The guess may be wrong.
                Some(Content::Harmless) => (meant, Content::IfPlain),
                content => (meant, content.unwrap_or(Content::Fields)),
            },
            None if crate::catalog::is_flag(name) && !has_fields => (name, flags::content_of(name)),
            None => (name, Content::Fields),
        }
    }
}
