//! Judges an installer's command line, whose options are the fields of its kind.

use super::Walk;
use crate::model::Content;
use crate::privacy::field::Field;
use crate::privacy::removal::Reason;
use crate::privacy::scalar::Form;
use crate::privacy::{flags, words};
use crate::secrets::looks_plain;
use crate::syntax::Node;

impl Walk<'_> {
    /// `root` has the fields that `Format::Commands` describes.
    pub(super) fn installer_command(&mut self, root: &Node, parent: Field) {
        ["program", "role"].iter().for_each(|name| self.keep(root.get(name)));
        let variables = ["variables", "lost_variables"].into_iter().flat_map(|name| root.get(name).entries());
        for variable in variables.filter(|one| !one.node.is_list()) {
            let word =
                Node::string(variable.node.span, &format!("{}={}", variable.name, variable.node.text_or("")));
            let field = self.child(parent, &variable.name, false);
            self.joined_value(&word, variable.node.text_or(""), field);
        }
        let mut waiting = parent;
        for word in root.get("words").items() {
            let (text, field) = (word.text_or(""), std::mem::replace(&mut waiting, parent));
            let (name, value) =
                text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
            let name = name.trim_start_matches('-');
            let is_option = text.starts_with('-')
                && looks_plain(name)
                && !matches!(field.content, Content::Flags | Content::Secret);
            match value {
                _ if !is_option => self.scalar(word, field),
                Some(value) => {
                    let field = self.child(parent, name, false);
                    self.joined_value(word, value, field);
                }
                // It may be a short option with its value, as in `-tVALUE`.
                None if !text.starts_with("--") && name.len() > 1 && !words::is_known_name(name) => {
                    self.scalar(word, parent)
                }
                None => {
                    self.keep_here(word);
                    let Field { content, .. } = self.child(parent, name, false);
                    // What follows a switch is not its value.
                    let takes_text =
                        parent.kind.and_then(|kind| kind.schema?.names().get(name)) != Some(&false);
                    waiting =
                        if takes_text { parent.holding(content) } else { parent.holding(Content::IfPlain) };
                }
            }
        }
    }

    /// A word that is a name, `=` and this value.
    fn joined_value(&mut self, word: &Node, value: &str, field: Field) {
        let content = match (field.content, value.split_once('=')) {
            (Content::Flags, Some((name, _))) if looks_plain(name) => flags::content_of(name),
            (Content::Flags, None) => Content::IfPlain,
            (content, _) => content,
        };
        match content {
            Content::Harmless => self.keep(word),
            Content::IfPlain if value.split('=').all(looks_plain) => self.keep_plain(word),
            Content::Secret => self.hide(word, field, Reason::Secret, Form::After('=')),
            _ if words::is_trivial(value) => self.keep_here(word),
            _ => self.hide(word, field, Reason::Field, Form::After('=')),
        }
    }
}
