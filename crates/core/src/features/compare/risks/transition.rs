//! One component before and after, and the risks that the rules find in that change.

use super::state::State;
use crate::base::Component;
use crate::diagnostic::Severity;
use crate::diagnostic::wording::{list, quote};
use crate::features::compare::Risk;
use crate::model::Origin;
use crate::syntax::placeholder;

/// Cluster API derives these from the Cluster, which an input may lack.
const FROM_THE_CLUSTER: [&str; 5] = [
    "service-cluster-ip-range",
    "cluster-cidr",
    "allocate-node-cidrs",
    "cluster-name",
    "service-account-issuer",
];

const DOUBT: &str = " (not known for sure, because the input hides a value)";

pub struct Transition<'a> {
    pub old: State<'a>,
    pub new: State<'a>,
    pub risks: Vec<Risk>,
}

impl<'a> Transition<'a> {
    pub fn new(old: State<'a>, new: State<'a>) -> Self {
        Self { old, new, risks: Vec::new() }
    }

    pub fn component(&self) -> Component {
        self.new.line.program.component
    }

    /// One side is running, and the other is its configuration.
    pub fn is_mixed(&self) -> bool {
        self.old.line.invocation.is_running != self.new.line.invocation.is_running
    }

    pub fn values(&self, flag: &str) -> (&'a str, &'a str) {
        (self.old.value(flag), self.new.value(flag))
    }

    pub fn items(&self, flag: &str) -> (Vec<&'a str>, Vec<&'a str>) {
        (self.old.items(flag), self.new.items(flag))
    }

    /// "`--flag` changes from a to b".
    pub fn describe(&self, flag: &str) -> String {
        let (old, new) = self.items(flag);
        let (subject, from, to) = (format!("`--{flag}` of {}", self.component()), quoted(&old), quoted(&new));
        match (old.is_empty(), new.is_empty()) {
            (true, _) => format!("{subject} is set to {to}"),
            (_, true) => format!("{subject} is removed"),
            _ if old == new => format!("the file behind {subject} changes"),
            _ => format!("{subject} changes from {from} to {to}"),
        }
    }

    /// Reports what follows from the change of one flag.
    pub fn report_flag(&mut self, flag: &str, severity: Severity, consequence: &str) {
        self.report(&[flag], severity, format!("{}: {consequence}", self.describe(flag)));
    }

    /// Reports a risk that rests on these flags. If the input hides their values, it is only a doubt.
    pub fn report(&mut self, flags: &[&str], severity: Severity, message: String) {
        let is_hidden = |flag: &&str| {
            let (old, new) = self.items(flag);
            // A new value can't make up for what an empty one lacks.
            !new.is_empty() && old != new && old.iter().chain(&new).any(|item| placeholder::is_in(item))
        };
        let is_unseen =
            |flag: &&str| is_unseen(&self.old, &self.new, flag) || is_unseen(&self.new, &self.old, flag);
        let is_certain = !flags.iter().any(|flag| is_hidden(flag) || is_unseen(flag));
        self.add(if is_certain { Risk::new(severity, message) } else { doubt(&message) });
    }

    /// A running command has a value for every placeholder, so a doubt about those says nothing.
    pub fn add(&mut self, risk: Risk) {
        if !(self.is_mixed() && risk.message.ends_with(DOUBT)) {
            self.risks.push(risk);
        }
    }
}

/// Whether the flag may be set in a part of the config that only the other side shows.
fn is_unseen(own: &State, other: &State, flag: &str) -> bool {
    let is_default = own.line.all(flag).all(|one| one.arg.origin == Origin::Default);
    let lacks_cluster = own.line.invocation.has_unseen_network && !other.line.invocation.has_unseen_network;
    is_default
        && !other.line.all(flag).all(|one| one.arg.origin == Origin::Default)
        && (!own.line.shows_all_args && other.line.shows_all_args
            || lacks_cluster && FROM_THE_CLUSTER.contains(&flag))
}

pub fn doubt(message: &str) -> Risk {
    Risk::new(Severity::Warning, [message.trim_end_matches(DOUBT), DOUBT].concat())
}

/// A risk that rests on these values, which is only a doubt if a placeholder hides one.
pub fn risk_of(values: &[&str], severity: Severity, message: String) -> Risk {
    if values.iter().any(|value| placeholder::is_in(value)) {
        doubt(&message)
    } else {
        Risk::new(severity, message)
    }
}

/// "`a`, `b` and `c`", with a count in place of the rest of a long list.
pub fn quoted(items: &[&str]) -> String {
    const SHOWN: usize = 6;
    let rest = (items.len() > SHOWN).then(|| format!("{} more", items.len() - SHOWN));
    list(items.iter().take(SHOWN).map(|item| quote(item)).chain(rest), "and")
}
