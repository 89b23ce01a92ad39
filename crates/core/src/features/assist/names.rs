//! The flags of a component, and the names that their values consist of.

use std::collections::HashSet;

use super::offer::{Form, Offer};
use crate::catalog::{self, FlagFacts, NameKind, Program, Repeat};

/// Offers each flag that `form` accepts. Describes `word` even if only other releases have it.
pub fn of_flags(program: Program, word: &str, form: &dyn Fn(&FlagFacts) -> Option<Form>) -> Vec<Offer> {
    let mut offers = Vec::new();
    for flag in program.flags().filter(|flag| !flag.name.is_empty()) {
        offers.push(describe_flag(program, flag, form(flag)));
    }
    if program.flag(word).is_err()
        && let Some(flag) = releases_of(program).find_map(|other| other.flag(word).ok())
    {
        let mut offer = describe_flag(program, flag, None);
        offer.facts.push(format!("not in {}", program.title()));
        offers.push(offer);
    }
    offers
}

/// Like `of_flags`, for feature gates, admission plugins and the like.
pub fn of_kind(
    program: Program,
    kind: NameKind,
    word: &str,
    form: &dyn Fn(&str) -> Option<Form>,
) -> Vec<Offer> {
    let mut offers = Vec::new();
    for known in program.names(kind) {
        let mut offer = Offer::new(known.name, form(known.name).filter(|_| !program.may_lack(known.name)));
        if !known.stage().is_empty() {
            offer.facts.push(known.stage().to_owned());
        }
        if let Some(on) = known.is_on_by_default() {
            offer.facts.push(format!("default `{on}` in 1.{}", program.minor));
        }
        if let Some(on) = program.lock(known) {
            offer.facts.push(format!("locked to `{on}`"));
        }
        offers.push(offer);
    }
    if program.name(kind, word).is_err()
        && let Some(known) = releases_of(program).find_map(|other| other.name(kind, word).ok())
    {
        let facts = vec![kind.noun().to_owned(), format!("not in {}", program.title())];
        offers.push(Offer { facts, ..Offer::new(known.name, None) });
    }
    offers
}

/// The same component in every release, newest first.
fn releases_of(program: Program) -> impl Iterator<Item = Program> {
    (catalog::oldest_measured()..=catalog::NEWEST_DOCUMENTED)
        .rev()
        .map(move |minor| Program::new(program.component, minor))
}

pub fn lock(program: Program, gate: &str) -> Option<bool> {
    program.lock(program.name(NameKind::Gate, gate).ok()?)
}

/// Whether a second use of a flag adds to the first.
pub fn adds_up(flag: &FlagFacts) -> bool {
    !matches!(flag.repeat(), Repeat::LastWins | Repeat::Rejected)
}

fn describe_flag(program: Program, flag: &FlagFacts, form: Option<Form>) -> Offer {
    let repeat = match flag.repeat() {
        Repeat::LastWins => "the last value wins",
        Repeat::Appends => "the values accumulate, and are not split at commas",
        Repeat::AppendsItems => "the values accumulate, and are split at commas",
        Repeat::Merges => "the maps are merged",
        Repeat::Rejected => "the component will not start",
    };
    let mut facts = vec![flag.kind.to_owned()];
    if !flag.default.is_empty() {
        facts.push(format!("default `{}`", flag.default));
    }
    facts.push(format!(
        "repeated: {repeat}{}",
        if flag.order_matters() { "; their order matters" } else { "" }
    ));
    facts.push(program.availability(flag.name));
    if flag.deprecated.is_some() && program.flag(flag.name).is_ok() {
        facts.push(format!("deprecated in {}", program.title()));
    }
    Offer { label: flag.name, facts, link: Some(program.reference_url()), form }
}

/// A flag's value, split at the word that has the cursor.
pub struct FlagValue<'a> {
    pub program: Program,
    pub flag: &'a str,
    pub before: &'a str,
    pub word: &'a str,
    pub after: &'a str,
}

impl FlagValue<'_> {
    pub fn offers(&self) -> Vec<Offer> {
        let Ok(facts) = self.program.flag(self.flag) else { return Vec::new() };
        let (mut earlier, mut start, mut end, mut later) = ("", self.before, self.after, "");
        if facts.takes_comma_list() {
            (earlier, start) = self.before.rsplit_once(',').unwrap_or(("", self.before));
            (end, later) = self.after.split_once(',').unwrap_or((self.after, ""));
        }
        let mut listed = HashSet::new();
        for item in earlier.split(',').chain(later.split(',')) {
            listed.insert(item.trim_start_matches([' ', '-']).split('=').next().unwrap_or_default());
        }
        let kind = NameKind::of_items(self.flag);
        let mut is_whole = start.is_empty() && end.is_empty();
        let mut form = Form::WORD;
        if kind == Some(NameKind::Gate) {
            // Spaces around a gate are ignored.
            let start = start.trim_ascii_start();
            if let Some(gate) = start.strip_suffix('=') {
                return self.booleans(lock(self.program, gate), end.is_empty());
            }
            is_whole = start.is_empty() && (end.is_empty() || end.starts_with('='));
            form = Form::Word { prefix: "", suffix: if end.is_empty() { "=" } else { "" } };
        }
        is_whole |= kind == Some(NameKind::Controller) && start == "-" && end.is_empty();
        let value = end.strip_prefix('=').and_then(|value| value.parse::<bool>().ok());
        let form_of = |name: &str| {
            let is_locked = value.is_some_and(|on| lock(self.program, name) == Some(!on));
            (is_whole && !listed.contains(name) && !is_locked).then_some(form)
        };
        match (kind, self.program.allowed(self.flag)) {
            (Some(kind), _) => of_kind(self.program, kind, self.word, &form_of),
            (None, Some((values, _))) => {
                values.into_iter().map(|value| Offer::new(value, form_of(value))).collect()
            }
            (None, None) if facts.kind == "bool" => self.booleans(None, is_whole),
            (None, None) => Vec::new(),
        }
    }

    fn booleans(&self, lock: Option<bool>, is_whole: bool) -> Vec<Offer> {
        let offer =
            |label, value: bool| Offer::new(label, (is_whole && lock != Some(!value)).then_some(Form::WORD));
        vec![offer("true", true), offer("false", false)]
    }
}
