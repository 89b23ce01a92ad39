//! Turns args from a map into a list, and back.

use super::{Edit, Text, hcl_value, shifted, spell};
use crate::base::Span;
use crate::syntax::scalar::Scalar;
use crate::syntax::{Entry, EntryForm, Node};

pub fn pair(name: &str, value: &str) -> Node {
    spell::map([("name", spell::string(name)), ("value", spell::string(value))])
}

impl Text<'_> {
    /// `keeps` says, by its index, whether an entry is carried over.
    pub fn args_to_list(self, args: &Node, keeps: impl Fn(usize) -> bool) -> Option<Vec<Edit>> {
        let is_own = args
            .entries()
            .iter()
            .all(|entry| entry.form == EntryForm::Key && entry.node.span.start >= entry.node.key.start);
        let has_anchor = self.of(args.span).starts_with('&');
        if self.is_flow(args) || !is_own || has_anchor || args.span.end <= args.key.start {
            let kept = args.entries().iter().enumerate().filter(|(index, _)| keeps(*index));
            let item = |entry: &Entry| {
                spell::map([("name", spell::string(&entry.name)), ("value", self.flag_value(&entry.node))])
            };
            return Some(vec![self.rewrite(args, &spell::list(kept.map(|(_, entry)| item(entry))))]);
        }
        let mut edits = Vec::new();
        for (index, entry) in args.entries().iter().enumerate() {
            let (key, value) = (entry.node.key, &entry.node);
            if !keeps(index) {
                edits.push(self.delete(args, value)?);
                continue;
            }
            let end = self.end(value);
            let written = if value.scalar() == Some(Scalar::Text) || value.is_list() || value.is_map() {
                let rest = self.of(Span::new(key.end, end)).trim_start().strip_prefix(':')?;
                shifted(rest, 2).trim_start_matches(' ').to_owned()
            } else {
                spell::quoted(&self.flag_text(value))
            };
            let gap = if written.starts_with(['\r', '\n']) { "" } else { " " };
            let margin = " ".repeat(self.lead(key.start).len());
            edits.push(self.edit(
                key.start,
                end,
                &format!("- name: {}\n{margin}  value:{gap}{written}", spell::yaml(&entry.name)),
            ));
        }
        Some(edits)
    }

    /// A name that is repeated becomes a duplicate key.
    pub fn args_to_map(self, args: &Node) -> Option<Vec<Edit>> {
        let flags: Vec<Node> = args.items().iter().map(|item| self.flags_of(item)).collect::<Option<_>>()?;
        if self.is_hcl {
            return self.args_to_object(args, &flags).map(|edit| vec![edit]);
        }
        if self.is_flow(args) {
            let all = flags.iter().flat_map(Node::entries).cloned().collect();
            return Some(vec![self.rewrite(args, &Node::of_entries(Span::NONE, all))]);
        }
        let margin = " ".repeat(self.lead(args.key.start).len() + 2);
        let entry = |(item, flags): (&Node, &Node)| {
            let span = Span::new(self.lines_of(item, true)?.start, self.end(item));
            Some(self.replace(span, spell::block(flags, margin.len()).trim_end()))
        };
        args.items().iter().zip(&flags).map(entry).collect()
    }

    /// Only for literal items: any other would be replaced by its present value.
    fn args_to_object(self, args: &Node, flags: &[Node]) -> Option<Edit> {
        let is_here = args.span.start >= args.key.end
            && self.of(Span::new(args.key.end, args.span.start)).trim() == "="
            && args.items().iter().all(|item| args.span.contains(item.span));
        if !is_here || args.contains_unknown() || self.of(args.span).contains(['$', '%', '(']) {
            return None;
        }
        let margin = " ".repeat(self.lead(args.key.start).len());
        let line =
            |entry: &Entry| format!("{margin}  {} = {}\n", spell::hcl(&entry.name), hcl_value(&entry.node));
        let lines: String = flags.iter().flat_map(Node::entries).map(line).collect();
        Some(self.replace(args.span, &format!("{{\n{lines}{margin}}}")))
    }

    /// Rewrites an entry's value, and keeps its anchor.
    pub fn rewrite(self, old: &Node, new: &Node) -> Edit {
        let span = Span::new(old.key.end, self.end(old));
        let written = self.of(span).trim_start_matches([':', ' ']);
        let anchor = written
            .split_whitespace()
            .next()
            .filter(|word| word.starts_with('&'))
            .map(|word| format!(" {word}"))
            .unwrap_or_default();
        if self.lines_of(old, false).is_none()
            || self.of(old.key).starts_with('"')
            || new.children().next().is_none()
        {
            return self.replace(span, &format!(":{anchor} {}", spell::flow(new)));
        }
        let indent = self.lead(old.key.start).len() + 2;
        self.replace(span, &format!(":{anchor}\n{}", spell::block(new, indent).trim_end()))
    }

    /// An item as a map. It may be a `name` and a `value`, `flag: value`, `--flag=value`, `--flag value` or `--flag`.
    fn flags_of(self, item: &Node) -> Option<Node> {
        if let Some(text) = self.with_variables(item) {
            let bare = text.trim_start_matches('-');
            let (name, value) = match text.starts_with("--") {
                true => bare.split_once(['=', ' ']).unwrap_or((bare, "true")),
                false => bare.split_once('=')?,
            };
            return Some(spell::map([(name, spell::string(value))]));
        }
        if item.has_any(&["name", "value"]) {
            return Some(spell::map([(item.get("name").text()?, self.flag_value(item.get("value")))]));
        }
        let entries = item
            .entries()
            .iter()
            .map(|entry| (entry.name.trim_start_matches('-'), self.flag_value(&entry.node)));
        (!item.entries().is_empty()).then(|| spell::map(entries))
    }

    /// A list or a map is a fault, which stays for the user to see.
    fn flag_value(self, value: &Node) -> Node {
        if value.is_list() || value.is_map() { value.clone() } else { spell::string(&self.flag_text(value)) }
    }

    /// Where a variable can't be kept, the guard refuses the edit.
    fn flag_text(self, value: &Node) -> String {
        self.with_variables(value).unwrap_or(value.text_or("")).to_owned()
    }
}
