//! Tracks how much of each per-input limit has been used.

use super::limits;

#[derive(Clone, Copy)]
pub enum Cost {
    Nodes,
    AliasedNodes,
    AliasedBytes,
    InflatedBytes,
    Rendering,
    Flags,
    ChainLinks,
    Comparisons,
    Templates,
}

#[derive(Clone, Default)]
pub struct Budget([usize; 9]);

impl Cost {
    fn limit(self) -> usize {
        match self {
            Self::Nodes => limits::NODES,
            Self::AliasedNodes => limits::ALIASED_NODES,
            Self::AliasedBytes => limits::ALIASED_BYTES,
            Self::InflatedBytes => limits::INFLATED_BYTES,
            Self::Rendering => limits::RENDERING_STEPS,
            Self::Flags => limits::FLAGS,
            Self::ChainLinks => limits::CHAIN_LINKS,
            Self::Comparisons => limits::COMPARISONS,
            Self::Templates => limits::EVALUATION_STEPS,
        }
    }

    /// The message for exceeding the limit.
    pub fn excess(self) -> &'static str {
        match self {
            Self::Nodes => "the input contains too many values",
            Self::AliasedNodes | Self::AliasedBytes => "YAML aliases expand to too much data",
            Self::InflatedBytes => "the compressed files are too large once decompressed",
            Self::Rendering => "documents and patches are used too many times",
            Self::Flags => "the input produces too many flags",
            Self::ChainLinks => "there are too many resources and keys",
            Self::Comparisons => "there are too many expressions and audit rules",
            Self::Templates => "the templates are too expensive to evaluate",
        }
    }
}

impl Budget {
    pub fn left(&self, cost: Cost) -> usize {
        cost.limit().saturating_sub(self.0[cost as usize])
    }

    pub fn is_over(&self, cost: Cost) -> bool {
        self.0[cost as usize] > cost.limit()
    }

    /// Spends the amount only if that much is left, for work that can be skipped without an error.
    pub fn take(&mut self, cost: Cost, amount: usize) -> bool {
        let fits = amount <= self.left(cost);
        self.spend(cost, if fits { amount } else { 0 });
        fits
    }

    /// Whether checking costs little enough to be repeated for each release.
    pub fn allows_repeats(&self) -> bool {
        let costs = [
            Cost::InflatedBytes,
            Cost::Rendering,
            Cost::Flags,
            Cost::ChainLinks,
            Cost::Comparisons,
            Cost::Nodes,
            Cost::Templates,
        ];
        costs.into_iter().all(|cost| self.0[cost as usize] <= cost.limit() / limits::REPEATED_SHARE)
    }

    pub fn spend(&mut self, cost: Cost, amount: usize) {
        self.0[cost as usize] = self.0[cost as usize].saturating_add(amount);
    }
}
