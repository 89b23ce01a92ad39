//! Goes through the whole text. Where no mark decides, it keeps only punctuation and the words that it knows.

use std::collections::HashSet;
use std::ops::Range;

use super::hcl;
use super::marks::{Mark, Marks};
use super::reading::Layout;
use super::removal::{Reason, Removal};
use super::scalar::{self, Form};
use super::survey::Hidden;
use super::unmarked::{self, Setting};
use super::words::{is_separator, words};
use crate::base::{Sources, Span};
use crate::secrets::looks_plain;

pub struct Sweep<'a> {
    pub text: &'a str,
    pub marks: &'a Marks,
    /// The words that end here-documents.
    pub delimiters: HashSet<&'a str>,
    broken: &'a [Span],
    removals: Vec<Removal>,
    /// The group of the last removal.
    group: Span,
}

/// `text` is the sources, joined. Each has a sweep of its own, so that nothing runs on into the next.
pub fn removals(text: &str, sources: &Sources, marks: &Marks, layout: &Layout) -> Vec<Removal> {
    let (mut removals, mut hcl) = (Vec::new(), layout.hcl.iter().peekable());
    for file in sources.files() {
        let mut sweep = Sweep {
            text: &text[..file.end()],
            marks,
            delimiters: delimiters(&text[file.start..file.end()]),
            broken: &layout.broken,
            removals: Vec::new(),
            group: Span::NONE,
        };
        let mut done = file.start;
        while let Some(span) = hcl.next_if(|span| span.start <= file.end()) {
            if span.start >= done && sweep.text.get(span.start..span.end).is_some() {
                sweep.over(done..span.start);
                hcl::sweep(&mut sweep, span.start..span.end);
                done = span.end;
            }
        }
        sweep.over(done..file.end());
        removals.append(&mut sweep.removals);
    }
    removals
}

fn delimiters(text: &str) -> HashSet<&str> {
    let opened = text.split("<<").skip(1).map(|rest| rest.trim_start_matches([' ', '-', '"', '\'', '\\']));
    let opened: HashSet<&str> = opened.filter_map(|rest| rest.split(is_separator).next()).collect();
    text.lines().map(str::trim).filter(|line| opened.contains(line) && looks_plain(line)).collect()
}

impl<'a> Sweep<'a> {
    /// The marks that overlap a range.
    pub fn marks_in(&self, range: Range<usize>) -> &'a [Mark] {
        let rest = &self.marks.all[self.marks.all.partition_point(|mark| mark.range.end <= range.start)..];
        &rest[..rest.partition_point(|mark| mark.range.start < range.end)]
    }

    /// The innermost string around an offset of which only parts are kept.
    pub fn mixed_at(&self, offset: usize) -> Option<&'a (Range<usize>, Reason)> {
        const MOST_NESTED: usize = 16;
        let before =
            &self.marks.mixed[..self.marks.mixed.partition_point(|(range, _)| range.start <= offset)];
        before.iter().rev().take(MOST_NESTED).find(|(range, _)| offset < range.end)
    }

    pub fn is_broken_at(&self, offset: usize) -> bool {
        self.broken[..self.broken.partition_point(|span| span.start <= offset)]
            .last()
            .is_some_and(|span| offset < span.end)
    }

    pub fn over(&mut self, range: Range<usize>) {
        let mut done = range.start;
        for mark in self
            .marks_in(range.clone())
            .iter()
            .filter(|mark| mark.range.start >= range.start && mark.range.end <= range.end)
        {
            unmarked::sweep(self, done..mark.range.start, Setting::default());
            if let Some(hidden) = &mark.hidden {
                self.hide(mark.range.clone(), hidden);
            }
            done = mark.range.end;
        }
        unmarked::sweep(self, done..range.end, Setting::default());
    }

    fn hide(&mut self, range: Range<usize>, hidden: &Hidden) {
        let (text, group) = (self.text, hidden.group.or(hidden.span));
        if hidden.form == Form::Exact {
            return self.remove(range, hidden.reason, group);
        }
        let mut body = scalar::body(text, range.clone());
        // The header of a block can have a comment.
        unmarked::sweep(self, range.start..body.start, Setting::default());
        if let Form::After(mark) = hidden.form {
            body.start += text[body.clone()].find(mark).map_or(0, |at| at + 1);
            body = if text[body.clone()].starts_with(['"', '\'']) { scalar::body(text, body) } else { body };
        }
        let value = text[body.clone()].trim();
        if let Some(default) = scalar::default_of_variable(value) {
            let start = body.end - text[body].trim_start().len();
            return self.remove(start + default.start..start + default.end, hidden.reason, group);
        }
        let count = self.removals.len();
        while hidden.form == Form::AroundActions
            && let Some(start) = text[body.clone()].find("{{").map(|at| body.start + at)
        {
            // Of an action that is left open, only the braces stay, so that the recipient sees the error.
            let end = start + text[start..body.end].find("}}").unwrap_or(0) + 2;
            self.remove_lines(body.start..start, hidden.reason, group);
            unmarked::sweep(self, start..end, Setting::default());
            body.start = end;
        }
        self.remove_lines(body, hidden.reason, group);
        if let Some(removal) = self.removals.get_mut(count) {
            removal.encoded.clone_from(&hidden.encoded);
        }
    }

    pub fn remove_lines(&mut self, range: Range<usize>, reason: Reason, group: Span) {
        for line in scalar::lines(self.text, range) {
            if reason.is_secret() || words(&self.text[line.clone()]).next().is_some() {
                self.remove(line, reason, group);
            }
        }
    }

    /// The pieces of one group make one removal, and so do comments on consecutive lines.
    pub fn remove(&mut self, piece: Range<usize>, reason: Reason, group: Span) {
        if piece.is_empty() {
            return;
        }
        let last = self.removals.last_mut().filter(|last| last.reason == reason);
        let follows = |last: &&mut Removal| {
            let gap = &self.text[last.pieces[last.pieces.len() - 1].end..piece.start];
            match reason {
                Reason::Comment => gap.trim_matches([' ', '\t', '\r', '\n', '#', '/']).is_empty(),
                _ => group == self.group,
            }
        };
        match last.filter(follows) {
            Some(last) => last.pieces.push(piece),
            None => self.removals.push(Removal { reason, pieces: vec![piece], encoded: None }),
        }
        self.group = group;
    }
}
