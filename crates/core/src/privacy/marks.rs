//! Turns a survey into ranges of the text, and runs the search for secrets over what is kept.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use super::flags::{self, harmless_flags};
use super::removal::Reason;
use super::scalar::{self, Form};
use super::search::{known_secrets, search, split_secrets, variables_in, variables_in_secret_places};
use super::survey::{Hidden, Kept, Survey};
use super::words::{Public, words};
use crate::base::{Order, Span};
use crate::model::{Content, Invocation};
use crate::secrets::{Secret, SecretKind};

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
    /// The secrets that are looked for inside other text.
    known: Vec<String>,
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
        let known = known_secrets(&hidden, invocations);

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
        for flag in harmless_flags(invocations) {
            let flag = &split_secrets(flag, &known).0;
            marks.public.add(flag);
            let is_known = flags::split(flag)
                .is_some_and(|(name, _)| matches!(flags::content_of(name), Content::Harmless));
            marks.kept_variables.extend(variables_in(if is_known { flag } else { "" }));
        }
        for one in hidden {
            let may_stay =
                matches!(one.reason, Reason::Variable | Reason::Patched) && !marks.is_secret(&one.text);
            let is_public = may_stay && marks.public.has_all(&one.text);
            let is_public_url = |rest: String| rest.contains("://") && marks.public.has_all(&rest);
            if may_stay && !is_public && is_public_url(split_secrets(&one.text, &known).0) {
                all.extend(around_secrets(
                    text,
                    &Kept { span: one.span, text: one.text, is_local: true },
                    &known,
                ));
            } else if let Some(range) = place_of(text, one.span, &one.text) {
                all.push(Mark { range, hidden: (!is_public).then_some(one) });
            }
        }
        marks.mixed =
            mixed.into_iter().filter_map(|(span, reason)| Some((range_of(text, span)?, reason))).collect();
        marks.arrange(all);
        marks.known = known;
        marks
    }

    pub fn is_secret(&self, text: &str) -> bool {
        self.secrets.contains(text)
    }

    pub fn has_secret_in(&self, text: &str) -> bool {
        self.known.iter().any(|secret| secret.len() <= text.len() && text.contains(secret.as_str()))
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

/// The marks of a kept value that has a secret in it. Only a URL on one line is kept in part.
fn around_secrets(text: &str, kept: &Kept, known: &[String]) -> Vec<Mark> {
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
