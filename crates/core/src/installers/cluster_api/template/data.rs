//! The variables that a set of templates reads.

use std::cell::OnceCell;

use gotmpl::Value;

use super::{Budget, Failure, engine};
use crate::base::limits;
use crate::syntax::Node;

/// Searching this many values counts as one step.
const VALUES_PER_STEP: usize = 16;
/// Looking up this many fields counts as one search of all values.
const FIELDS_PER_SEARCH: usize = 16;

pub struct Data {
    pub node: Node,
    /// `None` if it is nested too deeply.
    weight: Option<usize>,
    /// Converted only once, because a class can have many templates and large variables.
    value: OnceCell<Value>,
}

impl Data {
    pub fn new(node: Node) -> Self {
        Self { weight: node.weight(limits::NESTING), node, value: OnceCell::new() }
    }

    /// The steps that it takes to look up what a template or a path names.
    pub fn search_steps(&self, source: &str) -> usize {
        let searches = 1 + source.matches(['.', '"']).count() / FIELDS_PER_SEARCH;
        (self.weight.unwrap_or(0) / VALUES_PER_STEP).saturating_mul(searches)
    }

    pub(super) fn value(&self, budget: &Budget) -> Result<&Value, Failure> {
        if self.value.get().is_none() {
            budget.spend(self.weight.ok_or(Failure::TooMuchWork)?)?;
        }
        Ok(self.value.get_or_init(|| engine::to_value(&self.node)))
    }
}
