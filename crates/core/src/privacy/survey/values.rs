//! Judges a scalar, a flag or a command by what its field holds.

use super::Walk;
use crate::model::Content;
use crate::privacy::field::Field;
use crate::privacy::removal::Reason;
use crate::privacy::scalar::Form;
use crate::privacy::{flags, words};
use crate::secrets::{is_secret_name, looks_plain};
use crate::syntax::Node;

impl Walk<'_> {
    pub(super) fn scalar(&mut self, node: &Node, field: Field) {
        let text = node.text_or("");
        let reason = match field.content {
            Content::Harmless | Content::IfPlain if self.swallows_secret(node) => Reason::Secret,
            Content::Harmless => return self.keep(node),
            Content::IfPlain if looks_plain(text) => return self.keep_plain(node),
            Content::Flags => return self.flag(node, field),
            Content::Command => return self.command(std::slice::from_ref(node), field),
            Content::File(_) | Content::Document(_) => return self.file(node, field, Node::MISSING),
            Content::Environment
                if text.split_once('=').is_some_and(|(name, _)| is_variable_name(name))
                    && field.name != "value" =>
            {
                return self.hide(node, field, Reason::Environment, Form::After('='));
            }
            Content::Environment if field.name == "name" && looks_plain(text) && !text.contains('=') => {
                return self.keep_plain(node);
            }
            Content::Environment => Reason::Environment,
            Content::Script => Reason::Script,
            Content::Secret => Reason::Secret,
            _ if words::is_trivial(text) || words::is_time(text) => return self.keep_here(node),
            Content::Variable => Reason::Variable,
            _ if words::is_range(text) || field.has_harmless_entries() => return self.keep(node),
            _ => Reason::Field,
        };
        self.hide(node, field, reason, Form::Whole);
    }

    /// A line that is indented too far, and lacks its colon, continues the value above it.
    fn swallows_secret(&self, node: &Node) -> bool {
        let written = self.sources.text(node.span);
        !written.starts_with(['"', '\'', '|', '>', '<'])
            && written.lines().skip(1).filter_map(|line| words::words(line).next()).any(is_secret_name)
    }

    /// A string that is `name=value`, with or without dashes.
    pub(super) fn flag(&mut self, node: &Node, field: Field) {
        let text = node.text_or("");
        let Some((name, value)) =
            text.split_once('=').filter(|(name, _)| looks_plain(name) && !text.contains(" -"))
        else {
            return self.command(std::slice::from_ref(node), field);
        };
        match flags::content_of(name) {
            Content::Harmless => self.keep(node),
            Content::IfPlain if looks_plain(value) && (name.starts_with('-') || field.holds_entries()) => {
                self.keep_plain(node)
            }
            Content::Secret => self.hide(node, field, Reason::Secret, Form::After('=')),
            _ => self.hide(node, field, Reason::Field, Form::After('=')),
        }
    }

    pub(super) fn command(&mut self, items: &[Node], field: Field) {
        let mut waiting = Content::IfPlain;
        for item in items {
            let text = item.text_or("");
            match std::mem::replace(&mut waiting, Content::IfPlain) {
                _ if item.text().is_none() => self.node(item, field.holding(Content::Flags)),
                _ if flags::split(text).is_some_and(|(name, _)| looks_plain(name))
                    && !text.contains(" -") =>
                {
                    self.flag(item, field)
                }
                _ if flags::is_spaced_pair(text) => self.keep(item),
                // A script, in which only the components' flags are kept.
                Content::IfPlain if text.contains(char::is_whitespace) => {
                    self.survey.mixed.push((item.span, Reason::Script))
                }
                _ if text.starts_with('-') => {
                    waiting = if text == "-c" { Content::IfPlain } else { flags::content_of(text) };
                    // As in `-pVALUE`.
                    let has_value = !text.starts_with("--")
                        && !words::are_short_options(&text[1..])
                        && !matches!(waiting, Content::Harmless);
                    self.scalar(
                        item,
                        field.holding(if has_value { Content::Private } else { Content::IfPlain }),
                    );
                }
                content => self.scalar(item, field.holding(content)),
            }
        }
    }
}

fn is_variable_name(name: &str) -> bool {
    looks_plain(name) && name.chars().all(|next| next.is_ascii_alphanumeric() || next == '_')
}
