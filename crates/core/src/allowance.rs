//! What one input has used of the limits that hold for all of it together.

use crate::code::Code;
use crate::limits;
use crate::problem::Problems;
use crate::span::Span;

#[derive(Clone, Copy)]
pub enum Cost {
    Nodes,
    AliasedNodes,
    AliasedBytes,
    InflatedBytes,
    Rendering,
    Flags,
    ChainLinks,
}

#[derive(Default)]
pub struct Allowance([usize; 7]);

impl Cost {
    /// The limit, and what passing it means.
    fn terms(self) -> (usize, &'static str) {
        match self {
            Self::Nodes => (limits::NODES, "the input holds too many values"),
            Self::AliasedNodes => (limits::ALIASED_NODES, "aliases expand to too much"),
            Self::AliasedBytes => (limits::ALIASED_BYTES, "aliases expand to too much"),
            Self::InflatedBytes => (limits::INFLATED_BYTES, "the packed files unpack to too much"),
            Self::Rendering => (limits::RENDERING_STEPS, "documents and patches are used too many times"),
            Self::Flags => (limits::FLAGS, "the input gives too many flags"),
            Self::ChainLinks => (limits::CHAIN_LINKS, "there are too many resources and keys"),
        }
    }
}

impl Problems {
    pub fn left(&self, cost: Cost) -> usize {
        cost.terms().0.saturating_sub(self.allowance.0[cost as usize])
    }

    pub fn has_passed(&self, cost: Cost) -> bool {
        self.allowance.0[cost as usize] > cost.terms().0
    }

    /// Whether the work may be done. The first refusal is reported.
    pub fn afford(&mut self, cost: Cost, amount: usize, span: Span) -> bool {
        let ((limit, meaning), spent) = (cost.terms(), &mut self.allowance.0[cost as usize]);
        let (before, after) = (*spent, spent.saturating_add(amount));
        *spent = after;
        if before <= limit && after > limit {
            self.add(Code::LimitExceeded, span, format!("{meaning}, so the rest was not checked"));
        }
        after <= limit && !self.is_full()
    }
}
