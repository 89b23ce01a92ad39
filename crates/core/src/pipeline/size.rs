//! Rejects an input that is too large, and reports when the list of problems was truncated.

use indoc::indoc;

use crate::base::{Source, Span, limits};
use crate::diagnostic::{Code, Explanation, Problems};

/// Whether the input is within the limits on size.
pub fn check(sources: &[Source], problems: &mut Problems) -> bool {
    let Some(excess) = excess(sources) else { return true };
    problems.add(Code::LimitExceeded, Span::NONE, format!("the input is {excess}, so it was not read"));
    false
}

pub fn report_truncation(problems: &mut Problems) {
    if problems.is_full() {
        let message =
            format!("there are more than {} problems, so the rest was not checked", limits::PROBLEMS);
        problems.add(Code::LimitExceeded, Span::NONE, message);
    }
}

fn excess(sources: &[Source]) -> Option<String> {
    let bytes: usize = sources.iter().map(|source| source.text().len()).sum();
    let count = |end| -> usize {
        let ends = |source: &Source| memchr::memchr_iter(end, source.text().as_bytes()).count();
        sources.iter().map(ends).sum()
    };
    if bytes > limits::INPUT_BYTES {
        return Some(format!("larger than {} MiB", limits::INPUT_BYTES >> 20));
    }
    (bytes > limits::LINES && count(b'\n').max(count(b'\r')) > limits::LINES)
        .then(|| format!("longer than {} lines", limits::LINES))
}

pub const EXPLANATION: Explanation = Explanation {
    text: "The input exceeds a limit on size, nesting or evaluation, so part of it was not checked. Split \
        the input, or nest it less deeply.",
    bad: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        dns: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
          [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[
          ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
          ]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]
    "},
    good: indoc! {"
        apiVersion: kubeadm.k8s.io/v1beta4
        kind: ClusterConfiguration
        dns: {}
    "},
};
