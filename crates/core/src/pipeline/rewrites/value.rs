//! A faulty value, in the ways that an edit can select it.

use std::ops::Range;

use crate::syntax::Node;

/// Words that people write in place of a value.
const STAND_INS: [&str; 6] = ["PLACEHOLDER", "CHANGEME", "REPLACE", "FIXME", "TODO", "TBD"];

pub struct Value<'a> {
    pub line: &'a str,
    /// Where the value is in its line.
    pub part: Range<usize>,
    /// What the message quotes.
    pub quoted: &'a [&'a str],
    /// The root of its document and its own node, if they are known.
    pub place: Option<(&'a Node, &'a Node)>,
}

impl Value<'_> {
    /// The items that the message names, or else the whole value.
    fn faulty_texts(&self) -> Vec<&str> {
        let whole = self.line[self.part.clone()].trim_matches(['"', '\'']);
        let named: Vec<&str> =
            self.quoted.iter().copied().filter(|text| occurrences(text, whole) > 0).collect();
        if named.is_empty() { vec![whole] } else { named }
    }

    /// Whether another form of its line still has the faulty text, under the same key.
    pub fn survives_in(&self, line: &str) -> bool {
        let key = self.line[..self.part.start].trim_end_matches([' ', '"', '\'']);
        let survives = |text| (1..=occurrences(text, line)).contains(&occurrences(text, self.line));
        let squeezed = |text: &str| text.replace(' ', "");
        squeezed(line).starts_with(&squeezed(key)) && self.faulty_texts().into_iter().all(survives)
    }

    pub fn is_stand_in(&self) -> bool {
        self.faulty_texts().into_iter().any(is_stand_in)
    }
}

/// Such as `NODE_IP`, `@@name@@` or `changeme`. A cipher suite only looks like the first.
fn is_stand_in(text: &str) -> bool {
    let is_variable = text.contains('_')
        && text.starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
        && !text.contains(char::is_lowercase)
        && !text.starts_with("TLS_");
    let is_marked = |mark: &&str| text.len() > 2 && text.starts_with(mark) && text.ends_with(mark);
    is_variable
        || ["__", "@", "%"].iter().any(is_marked)
        || STAND_INS.iter().any(|word| text.to_uppercase().replace('-', "").starts_with(word))
}

/// How often a text appears as a whole word or item.
fn occurrences(text: &str, line: &str) -> usize {
    let is_edge = |next: Option<char>| next.is_none_or(|next| " \t,=\"'{}[]".contains(next));
    let is_whole = |at: usize| {
        is_edge(line[..at].chars().next_back()) && is_edge(line[at + text.len()..].chars().next())
    };
    line.match_indices(text).filter(|(at, _)| !text.is_empty() && is_whole(*at)).count()
}
