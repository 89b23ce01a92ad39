//! Turns a survey into ranges of the text, and runs the search for secrets over what is kept.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::flags;
use super::removal::Reason;
use super::scalar::{self, Form};
use super::survey::{Hidden, Kept, Survey};
use super::words::{Public, words};
use crate::base::{Order, Span};
use crate::model::{Content, Invocation};
use crate::secrets::{Secret, SecretKind, find_in, looks_plain};

/// Up to this many secrets are also searched for in the values that are kept.
const MOST_KNOWN_SECRETS: usize = 200;

#[derive(Default)]
pub struct Marks {
    /// In order, and without overlaps.
    pub all: Vec<Mark>,
    /// The strings of which only parts are kept, in order. They may contain each other.
    pub mixed: Vec<(Range<usize>, Reason)>,
    pub public: Public,
    pub kept_variables: HashSet<String>,
    pub secret_variables: HashSet<String>,
    secrets: HashSet<Rc<str>>,
}

pub struct Mark {
    pub range: Range<usize>,
    /// `None` if it is kept.
    pub hidden: Option<Hidden>,
}

impl Marks {
    pub fn new(text: &str, survey: Survey, invocations: &[Invocation]) -> Self {
        let Survey { kept, hidden, mixed } = survey;
        let mut marks = Self::default();
        for secret in hidden.iter().filter(|one| one.reason.is_secret()) {
            marks.secrets.insert(secret.part().into());
            marks.secret_variables.extend(variables_in(&secret.text));
        }
        let is_distinctive =
            |secret: &&str| secret.len() >= 8 && !secret.contains('$') && !looks_plain(secret);
        let known =
            hidden.iter().filter(|one| one.reason.is_secret()).map(Hidden::part).filter(is_distinctive);
        let known: Vec<&str> = known.take(MOST_KNOWN_SECRETS).collect();

        let mut all = Vec::new();
        for one in &kept {
            marks.secret_variables.extend(variables_in_secret_places(&one.text));
            let has_secret = |line: &str| !search(line, &known).is_empty();
            if one.is_local || !one.text.lines().any(has_secret) {
                if !one.is_local {
                    marks.public.add(&one.text);
                    marks.kept_variables.extend(variables_in(&one.text));
                }
                all.extend(
                    place_of(text, one.span, &one.text)
                        .map(|range| Mark { range: scalar::body(text, range), hidden: None }),
                );
            } else {
                all.extend(around_secrets(text, one, &known));
            }
        }
        marks.secret_variables.extend(harmless_flags(invocations).flat_map(variables_in_secret_places));
        for flag in harmless_flags(invocations).filter(|flag| search(flag, &known).is_empty()) {
            marks.public.add(flag);
            let is_known = flags::split(flag)
                .is_some_and(|(name, _)| matches!(flags::content_of(name), Content::Harmless));
            marks.kept_variables.extend(variables_in(if is_known { flag } else { "" }));
        }
        for one in hidden {
            let is_public = one.reason == Reason::Variable
                && marks.public.has_all(&one.text)
                && !marks.is_secret(&one.text);
            if let Some(range) = place_of(text, one.span, &one.text) {
                all.push(Mark { range, hidden: (!is_public).then_some(one) });
            }
        }
        marks.mixed =
            mixed.into_iter().filter_map(|(span, reason)| Some((range_of(text, span)?, reason))).collect();
        marks.arrange(all);
        marks
    }

    pub fn is_secret(&self, text: &str) -> bool {
        self.secrets.contains(text)
    }

    /// An alias gives one scalar several marks, and a string can contain the marks of a document.
    fn arrange(&mut self, mut all: Vec<Mark>) {
        let rank = |mark: &Mark| match &mark.hidden {
            Some(hidden) if hidden.reason.is_secret() => 0,
            None => 1,
            Some(_) => 2,
        };
        all.retain(|mark| !mark.range.is_empty());
        all.order_by_key(|mark| (mark.range.start, usize::MAX - mark.range.end, rank(mark)));
        for mark in all {
            match self.all.last() {
                Some(Mark { range, hidden: Some(outer) })
                    if mark.range.start < range.end && mark.range != *range && !outer.reason.is_secret() =>
                {
                    self.mixed.push((range.clone(), outer.reason));
                    self.all.pop();
                    self.all.push(mark);
                }
                Some(last) if mark.range.start < last.range.end => {}
                _ => self.all.push(mark),
            }
        }
        self.mixed.order_by_key(|(range, _)| range.start);
    }
}

/// The search knows nothing of flags, so it gets only the value of one.
fn search(line: &str, known: &[&str]) -> Vec<Secret> {
    let value = flags::split(line).map_or(line, |(_, value)| value);
    let start = line.len() - value.len();
    let mut found = find_in(value);
    let is_missed = |secret: &&str| {
        value.match_indices(secret).any(|(at, _)| !found.iter().any(|one| one.range.contains(&at)))
    };
    if known.iter().any(is_missed) {
        found = vec![Secret { range: 0..value.len(), kind: SecretKind::Value }];
    }
    found
        .into_iter()
        .map(|one| Secret { range: start + one.range.start..start + one.range.end, ..one })
        .collect()
}

/// The marks of a kept value that has a secret in it. Only a URL on one line is kept in part.
fn around_secrets(text: &str, kept: &Kept, known: &[&str]) -> Vec<Mark> {
    let Some(range) = place_of(text, kept.span, &kept.text) else { return Vec::new() };
    let hide = |range, kind, form| {
        let reason = Reason::Found(kind);
        let hidden = Hidden {
            span: kept.span,
            text: kept.text.clone(),
            reason,
            form,
            group: Span::NONE,
            encoded: None,
        };
        Mark { range, hidden: Some(hidden) }
    };
    let body = scalar::body(text, range.clone());
    let found: Vec<Secret> = kept.text.lines().flat_map(|line| search(line, known)).collect();
    if text[body.clone()] != *kept.text || kept.text.contains('\n') {
        let form = if flags::split(&kept.text).is_some() { Form::After('=') } else { Form::Whole };
        return vec![hide(range, found.first().map_or(SecretKind::Value, |first| first.kind), form)];
    }
    let (mut marks, mut done) = (Vec::new(), body.start);
    for Secret { range, kind } in found {
        marks.push(Mark { range: done..body.start + range.start, hidden: None });
        done = body.start + range.end;
        marks.push(hide(body.start + range.start..done, kind, Form::Exact));
    }
    marks.push(Mark { range: done..body.end, hidden: None });
    marks
}

pub fn harmless_flags(invocations: &[Invocation]) -> impl Iterator<Item = &str> {
    let args = invocations
        .iter()
        .flat_map(|one| one.args.iter().chain(one.dropped.iter().map(|dropped| &dropped.arg)));
    let mut seen = HashSet::new();
    let is_harmless = |name: &str, value: &str| match flags::content_of(name) {
        Content::Harmless => true,
        Content::IfPlain => looks_plain(value),
        _ => false,
    };
    args.filter(move |arg| seen.insert(&*arg.text) && is_harmless(arg.name(), arg.value()))
        .map(|arg| &*arg.text)
}

fn variables_in(text: &str) -> impl Iterator<Item = String> {
    let names = text.split("${").skip(1).filter_map(|rest| {
        rest.trim_start_matches(['#', ' ']).split(|next: char| !next.is_alphanumeric() && next != '_').next()
    });
    names.map(str::to_owned)
}

/// Those that stand where the search would find a value, such as the password of a URL.
fn variables_in_secret_places(text: &str) -> impl Iterator<Item = String> {
    const MOST: usize = 20;
    const PROBE: &str = "Probe1234";
    let is_secret = |(start, _): &(usize, &str)| {
        let end = text[*start..].find('}').map_or(text.len(), |at| start + at + 1);
        let probed = [&text[..*start], PROBE, &text[end..]].concat();
        search(&probed, &[]).iter().any(|secret| secret.range.contains(start))
    };
    let secret: Vec<_> = text.match_indices("${").take(MOST).filter(is_secret).collect();
    secret.into_iter().filter_map(|(start, _)| variables_in(&text[start..]).next())
}

/// A flag without the parts that the search finds.
pub fn public_part(flag: &str) -> String {
    let mut public = flag.to_owned();
    search(flag, &[]).into_iter().rev().for_each(|secret| public.replace_range(secret.range, ""));
    public
}

fn range_of(text: &str, span: Span) -> Option<Range<usize>> {
    text.get(span.start..span.end).map(|_| span.start..span.end)
}

/// `None` unless the span has this value and nothing else. That of a computed or decoded value is only where it came from.
fn place_of(text: &str, span: Span, value: &str) -> Option<Range<usize>> {
    let range = range_of(text, span)?;
    let written = &text[scalar::body(text, range.clone())];
    let is_escaped = || serde_json::from_str::<String>(&text[range.clone()]).is_ok_and(|read| read == value);
    if written == value || is_escaped() {
        return Some(range);
    }
    let unescaped = written.replace("\\n", " ").replace("\\t", " ").replace("\\r", " ");
    let own: HashSet<&str> = words(value).collect();
    let is_same = |written: &str| {
        words(written).all(|word| own.contains(word)) && words(written).count() >= own.len().min(1)
    };
    (is_same(&unescaped) || is_same(written)).then_some(range)
}
