//! Limits the work that templates may do.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gotmpl::{TemplateError, Value};

use crate::base::limits;
use crate::syntax::Node;

/// The steps taken by all templates of one input. Clones share the count, as the engine's functions must own
/// what they use.
#[derive(Clone, Default)]
pub struct Budget(Arc<AtomicUsize>);

impl Budget {
    pub fn steps(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.steps() > limits::EVALUATION_STEPS
    }

    /// Fails with the engine's own error for too much work, so that a function can pass it on.
    pub(super) fn spend(&self, steps: usize) -> Result<(), TemplateError> {
        if !self.is_spent() {
            self.0.fetch_add(steps.min(limits::EVALUATION_STEPS + 1), Ordering::Relaxed);
        }
        if self.is_spent() { Err(TemplateError::RangeIterLimit) } else { Ok(()) }
    }

    /// Spends the size of a value, and fails if it is nested too deeply.
    pub(super) fn spend_on(&self, value: &Value) -> Result<(), TemplateError> {
        self.spend_within(value, limits::NESTING)
    }

    fn spend_within(&self, value: &Value, depth: usize) -> Result<(), TemplateError> {
        let depth = depth.checked_sub(1).ok_or(TemplateError::RecursionLimit)?;
        let bytes = if let Value::String(text) = value { text.len() } else { 0 };
        self.spend(1 + bytes / Node::BYTES_PER_WEIGHT)?;
        match value {
            Value::List(items) => items.iter().try_for_each(|item| self.spend_within(item, depth)),
            Value::Map(entries) => entries.iter().try_for_each(|(key, item)| {
                self.spend(key.len() / Node::BYTES_PER_WEIGHT)?;
                self.spend_within(item, depth)
            }),
            _ => Ok(()),
        }
    }
}
