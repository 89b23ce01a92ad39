//! Recognises a template whose control flow has not been rendered.

use crate::base::Span;
use crate::syntax::Excerpt;
use crate::syntax::lines::{Line, lines};

const HELM_MARKS: [&str; 3] = [".Values", ".Release", "include \""];
pub const RENDER_FIRST: &str = "render it first, and check the output";
const RUN_HELM: &str = "run `helm template` first, and check its output";

/// `None` unless the text uses Helm's data.
pub fn helm_advice(text: &str) -> Option<&'static str> {
    let has_mark = |mark: &&str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    (HELM_MARKS.iter().any(has_mark) && lines(text).any(|line| !line.is_in_block && uses_helm(&line)))
        .then_some(RUN_HELM)
}

/// Finds the first line of control flow, and returns advice for it.
pub fn unrendered(excerpt: &Excerpt) -> Option<(Span, &'static str)> {
    let text = &*excerpt.text;
    if ["{{", "{%", "%{"].iter().all(|mark| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_none())
    {
        return None;
    }
    let code = || lines(text).filter(|line| !line.is_in_block && !line.is_comment());
    let mut flow = code().filter_map(|line| Some((line, control_flow(&line)?))).peekable();
    flow.peek()?;
    // Without Helm's data, a Go action on a line of its own is read as a placeholder.
    let is_helm = code().any(|line| uses_helm(&line));
    let (line, mark) = flow.find(|(_, mark)| is_helm || *mark != "{{")?;
    Some((excerpt.span_of(&line), if mark == "{{" { RUN_HELM } else { RENDER_FIRST }))
}

/// Returns the mark that opens the action.
fn control_flow(line: &Line) -> Option<&'static str> {
    let mark = ["{%", "%{", "{{"].into_iter().find(|mark| line.content.starts_with(mark))?;
    let word = line.content[2..].trim_start_matches(['-', '~', ' ']).split(' ').next();
    matches!(word, Some("if" | "for" | "range" | "with" | "define")).then_some(mark)
}

fn uses_helm(line: &Line) -> bool {
    let mut actions = line.without_comment().split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
    actions.any(|action| HELM_MARKS.iter().any(|mark| action.contains(mark)))
}
