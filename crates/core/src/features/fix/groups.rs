//! Sorts an input's documents into groups that share no command, so that their fixes can be judged side by side.

use super::trial::{Group, written_spans};
use crate::base::{Order, Span};
use crate::pipeline::Analysis;

pub struct Groups {
    /// Where each document but the first starts.
    starts: Vec<usize>,
    of_document: Vec<Group>,
}

impl Groups {
    pub fn of(analysis: &Analysis) -> Self {
        let roots = analysis.checked.iter().map(|checked| checked.document.root.span);
        let mut spans: Vec<Span> = roots.chain(analysis.skipped.iter().map(|(_, span)| *span)).collect();
        spans.order();
        // An embedded file is part of its document.
        spans.dedup_by(|inner, outer| inner.start < outer.end);
        let starts: Vec<usize> = spans.iter().skip(1).map(|span| span.start).collect();

        let mut groups = Self { of_document: (0..=starts.len()).collect(), starts };
        for invocation in &analysis.invocations {
            let spans: Vec<Span> = written_spans(invocation).collect();
            spans.windows(2).for_each(|pair| groups.join(pair[0].start, pair[1].start));
        }
        groups
    }

    pub fn at(&self, offset: usize) -> Group {
        let mut group = self.starts.partition_point(|start| *start <= offset);
        while self.of_document[group] != group {
            group = self.of_document[group];
        }
        group
    }

    fn join(&mut self, offset: usize, other_offset: usize) {
        let (one, other) = (self.at(offset), self.at(other_offset));
        self.of_document[one.max(other)] = one.min(other);
    }
}
