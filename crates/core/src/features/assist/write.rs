//! Spells an offer in the syntax at the cursor: its quotes, colon, dash, braces and indentation.

use std::ops::Range;

use super::Completion;
use super::cursor::Cursor;
use super::offer::{Blank, Form, Item, Offer};
use super::outline::{Layout, Role, Slot};
use crate::syntax::edit::spell;
use crate::syntax::scalar::{self, Scalar};

/// Marks where the cursor goes, in the texts below. The first mark counts, and without one it goes to the end.
const CARET: char = '\0';

/// `None` if the offer can't be written here.
pub fn completion(cursor: &Cursor, slot: &Slot, label: &str, form: Form) -> Option<Completion> {
    let writer = Writer { cursor, slot };
    let (range, mut text) = writer.edit(label, form)?;
    if range.start < cursor.line.start || range.end > cursor.line.end {
        return None;
    }
    let caret = text.find(CARET).unwrap_or(text.len());
    text.retain(|letter| letter != CARET);
    let (before, after) = cursor.around(&range);
    Some(Completion {
        column: cursor.column - before.chars().count(),
        end_column: cursor.column + cursor.word.len() + after.chars().count(),
        cursor: text[..caret].chars().count(),
        selected: match form {
            Form::Key { .. } => text[caret..].bytes().take_while(u8::is_ascii_alphanumeric).count(),
            _ => 0,
        },
        text,
    })
}

/// What parts a new word from the name that it is typed in front of. `None` if there is no room for both.
pub fn separator(cursor: &Cursor, slot: &Slot, offers: &[Offer]) -> Option<String> {
    let writer = Writer { cursor, slot };
    let (before, after) = cursor.around(&slot.token.content);
    let has_dashes = cursor.tail().starts_with("--");
    let dashes = match offers.iter().find_map(|offer| offer.form) {
        _ if slot.token.is_unclosed() => return None,
        _ if slot.is_key() => "",
        Some(Form::Word { .. }) if has_dashes => "",
        Some(Form::Word { .. }) if before == "--" => "--",
        Some(Form::Word { .. }) if !writer.needs_quotes("a,b") || slot.token.is_quoted() => {
            return Some(if after.starts_with('=') { "=true," } else { "," }.to_owned());
        }
        _ => return None,
    };
    let (lead, quote) = (writer.lead(), slot.token.quote(cursor.text));
    let gap = match slot.layout {
        Layout::Shell => " ".to_owned(),
        Layout::Block if !slot.is_key() => writer.new_line(slot.dash_indent) + "- ",
        Layout::Block | Layout::HclBody => writer.new_line(lead.len()),
        _ if lead.trim_ascii().is_empty() => [",", &writer.new_line(lead.len())].concat(),
        _ => ", ".to_owned(),
    };
    Some([quote, &gap, quote, dashes].concat())
}

struct Writer<'a> {
    cursor: &'a Cursor<'a>,
    slot: &'a Slot,
}

type Edit = (Range<usize>, String);

impl Writer<'_> {
    fn edit(&self, label: &str, form: Form) -> Option<Edit> {
        let slot = self.slot;
        let (before, after) = self.cursor.around(&slot.token.content);
        // People often type the dashes of a flag where only its name belongs.
        let is_only_word = matches!(before, "" | "-" | "--") && after.is_empty();
        match form {
            Form::Word { prefix, suffix } => self.word(&[prefix, label, suffix].concat()),
            _ if !is_only_word => None,
            Form::Key { .. } if slot.role == Role::Key => Some((slot.token.whole.clone(), self.key(label))),
            Form::Key { blank, item } => self.place(&self.entry(label, blank, item)?, item, true),
            Form::Pair(item) => {
                let name = [&self.bare_key("name"), ": ", &self.string(label)].concat();
                let value = match slot.role {
                    // The key's own colon and value follow.
                    Role::Key => ["\0", &self.new_line(self.indent(item)), "value"].concat(),
                    _ => self.empty_value(self.indent(item)),
                };
                self.place(&(name + &value), item, true)
            }
            Form::PairName if self.is_hcl() => self.place(&self.string(label), Item::No, false),
            Form::PairName => self.pair_name(label),
            Form::FirstEntry => {
                let entry = self.string(&[label, "="].concat()).replace('=', "=\0");
                self.place(&entry, Item::First, false)
            }
            Form::Text(item) => self.place(&self.string(label), item, false),
            Form::Boolean => self.place(label, Item::No, false),
            Form::Header(version) => {
                let kind = [&self.new_line(slot.indent), "kind: ", label].concat();
                self.place(&["apiVersion: ", version, &kind].concat(), Item::No, true)
            }
        }
    }

    fn is_hcl(&self) -> bool {
        matches!(self.slot.layout, Layout::HclBody | Layout::HclExpression)
    }

    fn new_line(&self, indent: usize) -> String {
        [self.cursor.line_break(), &" ".repeat(indent)].concat()
    }

    fn needs_quotes(&self, text: &str) -> bool {
        match self.slot.layout {
            Layout::Shell => false,
            Layout::Flow if text.contains(',') => true,
            Layout::Block | Layout::Flow => scalar::resolve(text) != Scalar::Text || scalar::is_null(text),
            Layout::Json | Layout::HclBody | Layout::HclExpression => true,
        }
    }

    /// Keeps the quotes that the user typed.
    fn string(&self, text: &str) -> String {
        match self.slot.token.quote(self.cursor.text) {
            "" if self.needs_quotes(text) => spell::quoted(text),
            quote => [quote, text, quote].concat(),
        }
    }

    fn key(&self, name: &str) -> String {
        let is_bare = self.slot.layout == Layout::HclBody || !self.slot.token.is_quoted();
        if is_bare { self.bare_key(name) } else { self.string(name) }
    }

    fn bare_key(&self, name: &str) -> String {
        if self.needs_quotes(name) && !self.is_hcl() { spell::quoted(name) } else { name.to_owned() }
    }

    /// A new key with an empty value. JSON and HCL have no way to leave the value out.
    fn entry(&self, name: &str, blank: Blank, item: Item) -> Option<String> {
        let layout = self.slot.layout;
        let value = match (blank, layout) {
            (Blank::Filled(text), _) => text,
            (Blank::List | Blank::Map, Layout::Block) => return Some(self.key(name) + ":"),
            (Blank::Text | Blank::Boolean | Blank::Number, Layout::Block | Layout::Flow) => "\0",
            (Blank::Text | Blank::Quoted, _) => "\"\0\"",
            (Blank::Boolean, _) => "\0false",
            (Blank::Number, _) => "\u{0}0",
            (Blank::List, _) => "[\0]",
            (Blank::Map | Blank::HclBlock, Layout::HclBody) => {
                let indent = self.lead().len();
                &["{", &self.new_line(indent + 2), "\0", &self.new_line(indent), "}"].concat()
            }
            (Blank::Map | Blank::HclBlock, _) => "{\0}",
        };
        if self.is_hcl() && !self.has_room_in_hcl() || item == Item::First && layout != Layout::Block {
            return None;
        }
        let separator = match blank {
            Blank::HclBlock => " ",
            _ if self.is_hcl() => " = ",
            _ => ": ",
        };
        Some([&self.key(name), separator, value].concat())
    }

    /// What follows a pair's name.
    fn empty_value(&self, indent: usize) -> String {
        let gap = if self.slot.layout == Layout::Block { &self.new_line(indent) } else { ", " };
        [gap, &self.bare_key("value"), ": \"\0\""].concat()
    }

    fn pair_name(&self, label: &str) -> Option<Edit> {
        let (mut range, mut text) = self.place(&self.string(label), Item::No, false)?;
        // A comment stays on the line of the name.
        if self.slot.layout == Layout::Block {
            text += self.cursor.text.get(range.end..self.cursor.line.end)?.trim_ascii_end();
            range.end = self.cursor.line.end;
        }
        text.retain(|letter| letter != CARET);
        Some((range, text + &self.empty_value(self.slot.indent)))
    }

    /// Replaces a word within a string, and quotes the whole string if it now needs that.
    fn word(&self, word: &str) -> Option<Edit> {
        let (token, range) = (&self.slot.token, self.cursor.word.clone());
        if token.is_quoted() && self.slot.needs_dash {
            return None;
        }
        if token.is_unclosed() {
            let after = self.cursor.around(&token.content).1;
            return Some((
                range.start..token.whole.end,
                [word, "\0", after, token.quote(self.cursor.text)].concat(),
            ));
        }
        if token.is_quoted() || self.slot.layout == Layout::Shell {
            return Some((range, word.to_owned()));
        }
        let (before, after) = self.cursor.around(&token.content);
        let item = if self.slot.needs_dash { Item::This } else { Item::No };
        // In flow style, the comma that is likely to follow a gate would end a string without quotes.
        let is_list = self.slot.layout == Layout::Flow && word.ends_with('=');
        if !is_list && !self.needs_quotes(&[before, word, after].concat()) {
            return match (before, after) {
                ("", "") => self.place(word, item, false),
                _ if self.slot.needs_dash => self.place(&[before, word, "\0", after].concat(), item, false),
                _ => Some((range, word.to_owned())),
            };
        }
        if before.contains(['"', '\\']) || after.contains(['"', '\\']) {
            return None;
        }
        let caret = if word.ends_with('=') || !before.is_empty() || !after.is_empty() { "\0" } else { "" };
        self.place(&["\"", before, word, caret, after, "\""].concat(), item, false)
    }

    /// The part of the line before the token.
    fn lead(&self) -> &str {
        self.cursor.text.get(self.cursor.line.start..self.slot.token.whole.start).unwrap_or_default()
    }

    /// An entry ends at a line break or a comma. A block that is on one line can hold only one attribute.
    fn has_room_in_hcl(&self) -> bool {
        let rest = self.cursor.text[self.slot.token.whole.end..].trim_start_matches([' ', '\t']);
        let ends_line = rest.is_empty() || rest.starts_with(['\r', '\n', '#', '/']);
        match self.slot.layout {
            Layout::HclBody => ends_line && self.lead().trim_ascii_start().is_empty(),
            _ => ends_line || rest.starts_with([',', '}']),
        }
    }

    /// The column of a new dash, if one is needed.
    fn dash(&self, item: Item) -> Option<usize> {
        match item {
            Item::Next => Some(self.slot.dash_indent),
            Item::First => Some(self.slot.indent),
            Item::This | Item::No => self.slot.needs_dash.then_some(self.slot.indent),
        }
    }

    fn indent(&self, item: Item) -> usize {
        self.dash(item).map_or(self.slot.indent, |dash| dash + 2)
    }

    /// Puts a scalar or the entries of a map in place of the token.
    fn place(&self, content: &str, item: Item, is_map: bool) -> Option<Edit> {
        let (slot, lead) = (self.slot, self.lead());
        let (mut range, mut text) = (slot.token.whole.clone(), String::new());
        let is_block = slot.layout == Layout::Block;
        if is_block && slot.role != Role::Value {
            let (column, used) = (self.dash(item).unwrap_or(slot.indent), lead.trim_ascii_end().len());
            if column != lead.len() {
                range.start = self.cursor.line.start + used;
                text = " ".repeat(column.checked_sub(used).filter(|gap| *gap > 0 || used == 0)?);
            }
            if self.dash(item).is_some() {
                text += "- ";
            }
        } else if item == Item::First {
            return None;
        } else if lead.ends_with([':', '=']) {
            text.push(' ');
        }
        let needs_braces = is_map && !is_block && slot.role == Role::Open;
        text += &if needs_braces { ["{", content, "}"].concat() } else { content.to_owned() };
        text.push(CARET);
        if slot.needs_comma {
            text.push(',');
        }
        if self.cursor.text[range.end..].starts_with('#') {
            text.push(' ');
        }
        Some((range, text))
    }
}
