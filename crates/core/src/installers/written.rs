//! Collects the flags that a user wrote for one component, including those that never reach it.

use crate::diagnostic::wording::{nearest, quote};
use crate::model::{Arg, DroppedArg};
use crate::syntax::{Entry, Node};

#[derive(Default)]
pub struct Written {
    pub args: Vec<Arg>,
    pub dropped: Vec<DroppedArg>,
    pub is_map: bool,
}

/// These names are so similar that one would be mistaken for a typo of the other.
const SECTIONS: [&str; 2] = ["initConfiguration", "joinConfiguration"];
const REPEATED: &str = "a later key with the same name replaces it";

impl Written {
    /// The map or list of args at a dotted path.
    pub fn at(root: &Node, path: &str) -> Self {
        let path: Vec<&str> = path.split('.').filter(|name| !name.is_empty()).collect();
        let mut written = Self::default();
        written.descend(root, &path, None);
        written
    }

    /// The value that the installer itself reads: the last one.
    pub fn last(&self, name: &str) -> Option<&Arg> {
        self.args.iter().rfind(|arg| arg.name() == name)
    }

    /// `loss` is the reason why everything below this node is dropped, if it is.
    fn descend(&mut self, node: &Node, path: &[&str], loss: Option<&str>) {
        let Some((&wanted, rest)) = path.split_first() else { return self.take(node, loss) };
        let entries = node.entries();
        let winner = entries.iter().rposition(|entry| &*entry.name == wanted);
        for (index, entry) in entries.iter().enumerate() {
            if Some(index) == winner {
                self.descend(&entry.node, rest, loss);
            } else if &*entry.name == wanted {
                self.descend(
                    &entry.node,
                    rest,
                    loss.or(Some(&format!("a later `{wanted}` replaces this whole block"))),
                );
            } else if entry.node.text().is_none()
                && !SECTIONS.contains(&&*entry.name)
                && nearest(&entry.name, [wanted]).is_some()
            {
                self.descend(
                    &entry.node,
                    rest,
                    loss.or(Some(&format!("{} is not `{wanted}`", quote(&entry.name)))),
                );
            } else if rest.is_empty() && entry.name.contains('-') && entry.node.text().is_some() {
                self.keep(from_entry(entry), Some(&format!("it is next to `{wanted}` instead of under it")));
            } else if rest == [&*entry.name]
                && index.checked_sub(1).is_some_and(|above| Some(above) == winner)
            {
                self.take(&entry.node, Some(&format!("it is next to `{wanted}` instead of under it")));
            }
        }
    }

    fn take(&mut self, args: &Node, loss: Option<&str>) {
        if loss.is_none() {
            self.is_map = args.is_map();
        }
        for (index, (entry, winner)) in args.entries().iter().zip(args.winners()).enumerate() {
            if !entry.node.is_list() && !entry.node.is_map() {
                self.keep(from_entry(entry), loss.or((index != winner).then_some(REPEATED)));
            }
        }
        for item in args.items() {
            let all =
                |key| item.entries().iter().filter(move |entry| &*entry.name == key).map(|entry| &entry.node);
            let (names, mut values) = (all("name").count(), all("value"));
            for name in all("name").take(names.saturating_sub(1)) {
                self.keep(from_pair(name, values.next().unwrap_or(Node::MISSING)), loss.or(Some(REPEATED)));
            }
            let value = item.get("value");
            if item.get("name").set_text().is_some() && !value.is_list() && !value.is_map() {
                self.keep(from_pair(item.get("name"), value), loss);
            }
        }
    }

    fn keep(&mut self, arg: Arg, loss: Option<&str>) {
        match loss {
            Some(reason) => self.dropped.push(arg.dropped(reason)),
            None => self.args.push(Arg { rank: self.args.len(), ..arg }),
        }
    }
}

fn from_entry(entry: &Entry) -> Arg {
    let name = entry.coerced_name();
    Arg::written(
        name.as_deref().unwrap_or(&entry.name),
        entry.node.key,
        entry.node.text_or(""),
        entry.node.span,
    )
}

fn from_pair(name: &Node, value: &Node) -> Arg {
    Arg::written(name.text_or(""), name.span, value.text_or(""), value.span)
}
