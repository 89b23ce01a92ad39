//! The inputs of a folder that are worth comparing.

use kubeargs_core::{Diagnostic, Options};

use super::{Input, Outcome};
use crate::parallel;

#[derive(Default)]
pub struct Fleet<'a> {
    pub clusters: Vec<&'a Input<'a>>,
    /// A note for each template that has to be rendered first.
    pub templates: Vec<Diagnostic>,
}

impl<'a> Fleet<'a> {
    pub fn of(inputs: &'a [Input<'a>], options: &'a Options) -> Self {
        let mut fleet = Self::default();
        for (input, outcome) in
            parallel::stream("Checked", inputs, |input| input.outcome(|set| set.check(options)))
        {
            match outcome {
                Outcome::Checked(_) => fleet.clusters.push(input),
                Outcome::Unrendered(report) => fleet.templates.extend(report.diagnostics),
                Outcome::Unrelated => {}
            }
        }
        fleet
    }
}
