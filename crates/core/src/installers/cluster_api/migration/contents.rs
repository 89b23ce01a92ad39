//! What a converted template contains after some of its patches, for every outcome of their conditions.

use super::conditions::{Condition, When};
use super::tree::{self, below, join, split};
use crate::syntax::Node;

/// Where a patch or a template takes a value from.
#[derive(Clone)]
pub enum Source {
    Value(Node),
    Variable(String),
    Template(String),
}

/// A field that exists. A flag has the path that it had in v1beta1.
#[derive(Clone)]
pub struct Fact {
    pub path: String,
    pub when: When,
    /// A flag's value, if it can be written again.
    pub value: Option<Source>,
    /// For flags whose names are not known: those that a later patch sets or removes, each with its condition.
    pub except: Vec<(String, Option<Condition>)>,
}

impl Fact {
    fn new(path: &str, value: Option<Source>) -> Self {
        Self { path: path.to_owned(), when: Vec::new(), value, except: Vec::new() }
    }
}

/// The last step of a fact that stands for fields or flags whose names are not known.
pub const ANY: &str = "*";

#[derive(Default)]
pub struct Contents {
    facts: Vec<Fact>,
    /// The condition of the patch that is being applied.
    pub condition: Option<Condition>,
}

pub fn is_args(path: &str) -> bool {
    path.ends_with("/extraArgs") || path.ends_with("/kubeletExtraArgs")
}

impl Contents {
    /// The facts that may hold while the current patch is enabled, without its own condition.
    fn seen(&self, is_wanted: &dyn Fn(&str) -> bool) -> Vec<Fact> {
        let is_own = |condition: &Condition| self.condition.as_ref() == Some(condition);
        let wanted = self.facts.iter().filter(|fact| is_wanted(&fact.path));
        let possible =
            wanted.filter(|fact| !fact.when.iter().any(|(condition, holds)| is_own(condition) && !holds));
        let mut facts: Vec<Fact> = possible.cloned().collect();
        facts.iter_mut().for_each(|fact| fact.when.retain(|(condition, _)| !is_own(condition)));
        facts
    }

    pub fn children(&self, parent: &str) -> Vec<Fact> {
        self.seen(&|path| split(path).0 == parent)
    }

    /// Each case in which the path exists.
    pub fn cases(&self, path: &str) -> Vec<When> {
        let is_about = |own: &str| own == path || split(own).1 == ANY && below(path, split(own).0).is_some();
        self.seen(&is_about).into_iter().map(|fact| fact.when).collect()
    }

    pub fn surely_has(&self, path: &str) -> bool {
        self.cases(path).iter().any(Vec::is_empty)
    }

    pub fn remove(&mut self, path: &str) {
        self.replace(path, Vec::new());
    }

    pub fn set(&mut self, path: &str, value: &Node, is_literal: bool) {
        let mut facts = Vec::new();
        collect(path, value, is_literal, &mut facts);
        self.replace(path, facts);
    }

    pub fn set_flag(&mut self, path: &str, value: Source) {
        self.replace(path, vec![Fact::new(path, Some(value))]);
    }

    /// Says where a flag that was just set takes its value from.
    pub fn explain(&mut self, path: &str, value: Source) {
        if let Some(fact) = self.facts.iter_mut().rfind(|fact| fact.path == path) {
            fact.value = Some(value);
        }
    }

    /// Records that the path exists in every case of the current patch, and keeps what is in it.
    pub fn ensure(&mut self, path: &str) {
        let when = self.condition.iter().map(|condition| (condition.clone(), true)).collect();
        self.facts.push(Fact { when, ..Fact::new(path, None) });
    }

    fn replace(&mut self, path: &str, new: Vec<Fact>) {
        let own = self.condition.clone();
        let (others, name) = (join(split(path).0, ANY), tree::unescape(split(path).1));
        self.facts.retain_mut(|fact| {
            if fact.path == others && name != ANY {
                fact.except.push((name.clone(), own.clone()));
            }
            let is_flag = is_args(split(&fact.path).0);
            if below(&fact.path, path).is_none() || !is_flag && new.iter().any(|one| one.path == fact.path) {
                return true;
            }
            let Some(own) = &own else { return false };
            fact.when.retain(|(condition, holds)| condition != own || *holds);
            fact.when.push((own.clone(), false));
            !fact.when.contains(&(own.clone(), true))
        });
        let when: When = own.into_iter().map(|condition| (condition, true)).collect();
        self.facts.extend(new.into_iter().map(|fact| Fact { when: when.clone(), ..fact }));
    }
}

fn collect(path: &str, node: &Node, is_literal: bool, facts: &mut Vec<Fact>) {
    if node.is_null() {
        return;
    }
    facts.push(Fact::new(path, None));
    if node.is_unknown() {
        facts.push(Fact::new(&join(path, ANY), None));
    }
    for entry in node.surviving() {
        collect(&join(path, &tree::escape(&entry.name)), &entry.node, is_literal, facts);
    }
    for item in node.items().iter().filter(|_| is_args(path)) {
        let name = item.get("name").text().filter(|name| is_literal || !super::templated::has_action(name));
        let value = is_literal.then(|| Source::Value(item.get("value").clone()));
        facts.push(Fact::new(&join(path, &name.map_or(ANY.to_owned(), tree::escape)), value));
    }
}
