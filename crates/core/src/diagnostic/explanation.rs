//! What `kubeargs explain`, the page and `docs/diagnostics.md` say about a code.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// Code is enclosed in backticks.
    pub text: &'static str,
    /// A sample that triggers the diagnostic.
    pub bad: &'static str,
    /// The same sample, fixed.
    pub good: &'static str,
}
