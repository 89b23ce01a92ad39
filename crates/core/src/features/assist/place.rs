//! Where the cursor is, going by indentation alone, because half-typed text rarely parses.

use crate::base::Component;

#[derive(Default)]
pub struct Place<'a> {
    pub kind: &'a str,
    pub api_version: &'a str,
    /// The keys above, from the root.
    pub path: Vec<&'a str>,
    /// The key whose value the cursor is in.
    pub key: Option<&'a str>,
    /// Whether the line belongs to a list item, and that item's `name`.
    pub is_in_item: bool,
    pub name_beside: Option<&'a str>,
    /// In a `--flag`: the component, and the flag whose value the cursor is in.
    pub command_line: Option<(Component, Option<&'a str>)>,
    pub word: &'a str,
    pub word_column: usize,
}

struct Row<'a> {
    /// Of the key, so a dash counts as indentation.
    indent: usize,
    starts_item: bool,
    key: &'a str,
    value: Option<&'a str>,
}

impl<'a> Row<'a> {
    fn of(line: &'a str) -> Self {
        let content = line.trim_start_matches([' ', '\t']);
        let bare = content.strip_prefix("- ").map_or(content, str::trim_start);
        let (key, value) =
            bare.split_once([':', '=', '{']).map_or((bare, None), |(key, value)| (key, Some(value)));
        let unquoted = |text: &'a str| text.trim_matches([' ', '"', '\'', '\r']);
        Self {
            indent: line.len() - bare.len(),
            starts_item: bare.len() < content.len(),
            key: unquoted(key),
            value: value.map(unquoted),
        }
    }
}

impl<'a> Place<'a> {
    pub fn find(text: &'a str, line: usize, column: usize) -> Option<Self> {
        let lines: Vec<&str> = text.split('\n').collect();
        let (above, below) = lines.split_at_checked(line.checked_sub(1)?)?;
        let own = *below.first()?;
        let at = own.char_indices().nth(column.checked_sub(1)?).map_or(own.len(), |(at, _)| at);
        let is_word = |letter: char| letter.is_ascii_alphanumeric() || "-_./".contains(letter);
        let word_start = own[..at].trim_end_matches(is_word).len();
        let start = at - own[word_start..at].trim_start_matches('-').len();
        let end = own.len() - own[at..].trim_start_matches(is_word).len();
        if own[..start].contains('#') {
            return None;
        }
        let (above, below, margin) = inner_document(above, below, &own[..start]).unwrap_or((above, below, 0));
        let is_marker = |line: &&str| line.get(margin..).is_some_and(|line| line.starts_with("---"));
        let above = above.rsplit(is_marker).next()?;
        let document = above.iter().chain(below.split(is_marker).next()?);
        let header = |name| {
            document
                .clone()
                .map(|line| Row::of(line))
                .find(|row| row.indent == margin && row.key == name)?
                .value
        };
        let row = Row::of(&own[..start]);
        let mut place = Self {
            kind: header("kind").unwrap_or_default(),
            api_version: header("apiVersion").unwrap_or_default(),
            key: row.value.map(|_| row.key),
            is_in_item: row.starts_item,
            command_line: command_line(above, &own[..start]),
            word: &own[start..end],
            word_column: own[..start].chars().count() + 1,
            ..Self::default()
        };
        place.climb(above, row.indent);
        Some(place)
    }

    fn climb(&mut self, above: &[&'a str], mut indent: usize) {
        let rows = above.iter().rev().map(|line| Row::of(line));
        for row in rows.filter(|row| !row.key.is_empty() && !row.key.starts_with('#')) {
            if row.indent < indent {
                self.path.insert(0, row.key);
                indent = row.indent;
            } else if row.indent == indent && self.path.is_empty() && !self.is_in_item {
                self.name_beside = self.name_beside.or(row.value.filter(|_| row.key == "name"));
                self.is_in_item = row.starts_item;
            }
        }
    }
}

/// The lines above and below the cursor within a `|` string that is a document with a `kind`, and its indentation.
fn inner_document<'l, 'a>(
    above: &'l [&'a str],
    below: &'l [&'a str],
    before: &str,
) -> Option<(&'l [&'a str], &'l [&'a str], usize)> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let mut margin = indent(before);
    let opener = above.iter().rposition(|line| {
        let opens = indent(line) < margin && line.trim_end().trim_end_matches(['-', '+']).ends_with(" |");
        if !opens && !line.trim().is_empty() {
            margin = margin.min(indent(line));
        }
        opens
    })?;
    let end =
        below.iter().skip(1).take_while(|line| line.trim().is_empty() || indent(line) >= margin).count();
    let (above, below) = (&above[opener + 1..], &below[..=end]);
    above
        .iter()
        .chain(below)
        .any(|line| line.get(margin..).is_some_and(|line| line.starts_with("kind:")))
        .then_some((above, below, margin))
}

fn command_line<'a>(above: &[&str], before: &'a str) -> Option<(Component, Option<&'a str>)> {
    let flag = before.rsplit(' ').next()?.trim_start_matches(['"', '\'']).strip_prefix("--")?;
    let words = above.iter().chain([&before]).rev().flat_map(|line| line.rsplit([' ', '"', ',', '[']));
    let component = words.into_iter().find_map(|word| Component::run_by(word.trim()))?;
    Some((component, flag.split_once('=').map(|(name, _)| name)))
}
