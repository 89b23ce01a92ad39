//! A key that stands twice in one map.

use std::collections::HashMap;

use super::Checker;
use crate::code::Code;
use crate::read::{Entry, EntryForm, Node};
use crate::span::Span;
use crate::wording::quote;

impl Checker<'_> {
    pub(super) fn check_duplicates(&mut self, map: &Node) {
        let entries = map.entries();
        if entries.len() < 2 {
            return;
        }
        let mut previous: HashMap<usize, &Entry> = HashMap::new();
        let winners = map.winners();
        for (index, (entry, &winner)) in entries.iter().zip(&winners).enumerate() {
            let earlier =
                if index == winner { previous.get(&winner).copied() } else { previous.insert(winner, entry) };
            let Some(earlier) = earlier else { continue };
            if self.consumer.strict_merges || (earlier.form, entry.form) == (EntryForm::Key, EntryForm::Key) {
                self.report_duplicate(earlier, entry, index == winner);
            }
        }
    }

    fn report_duplicate(&mut self, earlier: &Entry, later: &Entry, later_wins: bool) {
        let name = quote(&later.name);
        let place = match later.form {
            EntryForm::Merged(at) => Span::new(at, at + 2),
            _ => later.node.key,
        };
        let Some(outcome) = self.consumer.on_duplicate else {
            let message = format!("{}, because {name} stands twice", self.consumer.refuses);
            let problem = self.problems.add(Code::DuplicateKey, place, message);
            problem.label("again here").related(earlier.node.key, "first here");
            return self.suggest_dash();
        };
        let component = self.args_component(0);
        let is_issuer = component.is_some() && &*later.name == "service-account-issuer";
        let message = match component {
            Some(component) if is_issuer => format!("{component} will get only one of these two issuers"),
            Some(component) => format!("{component} will get only one of these two values of {name}"),
            None if later.node.text().is_some() => {
                format!("{name} stands twice, and the first value is lost")
            }
            None => format!("{name} stands twice, and everything in the first one is lost"),
        };
        let problem = self.problems.add(Code::DuplicateKey, place, message);
        problem.related(earlier.node.key, "this one is dropped").note(outcome).label(
            match (later_wins, is_issuer) {
                (true, true) => "this one is kept, and will sign tokens",
                (true, false) => "this one is kept",
                (false, _) => "this one is dropped too",
            },
        );
        if earlier.form != later.form {
            problem.note("a key that `<<` brings in counts as written here");
        } else if component.is_some() {
            problem.help(match (self.consumer.timeless, is_issuer) {
                (true, true) => "add the second one with a kubeadm patch in `files`; v1beta2 refuses a repeated name too",
                (false, true) => "move to v1beta4, where this is a list, then check the order of the flags",
                (_, false) => "a map holds each name once: keep one entry, with the values joined by commas if it is a list",
            });
        }
        self.suggest_dash();
    }

    fn suggest_dash(&mut self) {
        if let (Some(step), Some(problem)) = (self.path.last(), self.problems.0.last_mut())
            && step.name.is_empty()
        {
            problem.help("if this is meant to be the next item of the list, a `- ` is missing");
        }
    }
}
