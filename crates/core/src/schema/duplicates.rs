//! A key that appears twice in one map.

use std::collections::HashMap;

use indoc::indoc;

use super::{Checker, Field};
use crate::base::{Component, Span};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Remedy};
use crate::syntax::{Entry, EntryForm, Node};

impl Checker<'_> {
    pub(super) fn check_duplicates(&mut self, map: &Node, fields: &[Field]) {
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
            let is_single =
                || fields.iter().any(|field| field.name == &*entry.name && field.of.block() == Some(false));
            let is_repeat = match (earlier.form, entry.form) {
                (EntryForm::Key, EntryForm::Key) | (EntryForm::Attribute, EntryForm::Attribute) => true,
                (EntryForm::Block, EntryForm::Block) => {
                    is_single() && !entry.node.is_unknown() && !earlier.node.is_unknown()
                }
                _ => self.consumer.strict_merges,
            };
            if is_repeat {
                self.report_duplicate(earlier, entry, index == winner);
                self.offer_merge(map, earlier, entry);
            }
        }
    }

    fn report_duplicate(&mut self, earlier: &Entry, later: &Entry, later_wins: bool) {
        let name = quote(&later.name);
        let place = match later.form {
            EntryForm::Merged(at) => Span::new(at, at + 2),
            _ => later.node.key,
        };
        let Some(outcome) = self
            .consumer
            .on_duplicate
            .filter(|_| !matches!(later.form, EntryForm::Attribute | EntryForm::Block))
        else {
            let message = format!("{}, because {name} appears twice", self.consumer.rejects);
            let is_flag = later.form == EntryForm::Key && self.args_field(0).is_some();
            let problem = self.problems.add(Code::DuplicateKey, place, message);
            problem.label("again here").related(earlier.node.key, "first here");
            if is_flag {
                problem.help(self.consumer.how_to_repeat).remedy(Remedy::KeepAll(place));
            }
            return self.suggest_dash();
        };
        if let Some(outcome) = self.consumer.on_duplicate_map
            && earlier.node.is_map()
            && later.node.is_map()
        {
            let problem = self.problems.add(Code::DuplicateKey, place, format!("{name} appears twice"));
            problem.label("again here").related(earlier.node.key, "first here");
            problem.note(outcome);
            return;
        }
        let component = self.args_field(0).map(|args| args.component);
        let is_issuer = component.is_some() && &*later.name == "service-account-issuer";
        // A list is RKE's array, whose issuers follow another.
        let will_sign =
            is_issuer && component == Some(Component::ApiServer) && later.node.set_text().is_some();
        let message = match component {
            Some(component) if is_issuer => format!("{component} will get only one of these two issuers"),
            Some(component) => format!("{component} will get only one of these two values of {name}"),
            None if later.node.text().is_some() => {
                format!("{name} appears twice, so the first value is lost")
            }
            None => format!("{name} appears twice, so everything in the first one is lost"),
        };
        let problem = self.problems.add(Code::DuplicateKey, place, message);
        problem.related(earlier.node.key, "this one is dropped").note(outcome).label(
            match (later_wins, will_sign) {
                (true, true) => "this one is kept, and will sign tokens",
                (true, false) => "this one is kept",
                (false, _) => "this one is dropped too",
            },
        );
        if earlier.form != later.form {
            problem.note("a key merged in by `<<` counts as written here");
        } else if component.is_some() {
            let join = "a map can contain each name only once: keep one entry, and join the values with commas if the flag takes a list";
            problem
                .help(if is_issuer { self.consumer.how_to_repeat } else { join })
                .remedy(Remedy::KeepAll(place));
        }
        self.suggest_dash();
    }

    fn offer_merge(&mut self, map: &Node, earlier: &Entry, later: &Entry) {
        let Some(problem) = self.problems.all.last_mut() else { return };
        let (one, other) = (&earlier.node, &later.node);
        let conflicts = one.text().is_some() && other.text().is_some() && one.text() != other.text();
        // An item whose first key comes again is more likely two items.
        let is_two_items =
            || map.entries().first().is_some_and(|first| map.all(&first.name).nth(1).is_some());
        match problem.remedy {
            _ if conflicts || earlier.form != later.form => {}
            Some(Remedy::KeepAll(_)) if one.text().is_some() => {}
            Some(Remedy::StartItem(_)) if is_two_items() => {}
            _ => problem.remedy = Some(Remedy::Merge(other.key)),
        }
    }

    fn suggest_dash(&mut self) {
        if let (Some(step), Some(problem)) = (self.path.last(), self.problems.all.last_mut())
            && step.name.is_empty()
        {
            problem.help("if this is meant to be the next item of the list, a `- ` is missing").remedy =
                Some(Remedy::StartItem(problem.span));
        }
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "A key appears twice in one map. Most tools silently keep the last one, so the first value is \
        lost.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking: {podSubnet: 10.244.0.0/16}
        networking: {dnsDomain: corp.local}
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        networking: {podSubnet: 10.244.0.0/16, dnsDomain: corp.local}
    "},
};
