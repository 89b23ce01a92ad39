//! The explanation of each code, read from the page that the docs link to.

use super::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Code stands between backticks.
    pub text: &'static str,
    /// A sample that gets the diagnostic.
    pub bad: &'static str,
    /// The same sample, mended.
    pub good: &'static str,
}

impl Code {
    pub fn explanation(self) -> Explanation {
        let sections = include_str!("../../diagnostics.md").split("\n## ");
        let section = sections
            .filter_map(|section| section.split_once('\n'))
            .find(|(name, _)| name.trim() == self.as_str());
        let body = section.map_or("", |(_, body)| body);
        let mut samples = body
            .split("```")
            .skip(1)
            .step_by(2)
            .map(|fence| fence.split_once('\n').map_or("", |(_, sample)| sample));
        let text = body.split("Bad:").next().unwrap_or_default().trim();
        Explanation {
            text,
            bad: samples.next().unwrap_or_default(),
            good: samples.next().unwrap_or_default(),
        }
    }
}
