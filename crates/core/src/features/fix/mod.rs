//! Turns remedies into edits. A fix is offered only if it removes its problem, loses nothing and causes no error.

mod all;
mod duplicates;
mod groups;
mod keep_all;
mod list_value;
mod mount;
mod moved_field;
mod moves;
mod single;
mod trial;
mod values;

pub use all::{FixSummary, Fixed, fix_all};

use serde::{Deserialize, Serialize};

use super::compare::CommandChange;
use super::guard::Original;
use crate::base::{Location, Source, limits};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problem, Remedy};
use crate::model::{Options, Plan, Site};
use crate::pipeline::Analysis;
use crate::syntax::Node;
use crate::syntax::edit::{Departure, Edit, Text, apply};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// The code of the diagnostic that it fixes.
    pub code: Code,
    pub location: Location,
    pub title: String,
    /// In order, and without overlaps.
    pub edits: Vec<Edit>,
    /// The edits that other files need too, each with the file's name. Only [`fixes_together`] gives any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_edits: Vec<(String, Vec<Edit>)>,
    /// An extra file that the fixed config needs. Its name is its path on the node.
    pub file: Option<Source>,
    /// The fix changes no flags and no encryption settings, and mounts no shared directory as writable.
    pub is_safe: bool,
    pub changes: Vec<CommandChange>,
    /// Which values are gone and why, and which errors the fix uncovers.
    #[serde(default)]
    pub notes: Vec<String>,
}

impl Fix {
    /// Returns `None` if the edits don't fit, for example because they were made for different text.
    pub fn apply(&self, text: &str) -> Option<String> {
        apply(text, &mut self.edits.clone())
    }
}

/// Returns the fixes for a source. Each applies to the unchanged source. The work is limited, so a large
/// input with many problems gets only its first fixes.
pub fn fixes(source: &Source, options: &Options) -> Vec<Fix> {
    fixes_together(std::slice::from_ref(source), options)
}

/// Like [`fixes`], for the problems that `analyze` finds in these sources. A fix's `edits` are for the
/// source that its location names, and must be applied together with its `other_edits`. The file that it may bring has
/// a base name that no source has.
pub fn fixes_together(sources: &[Source], options: &Options) -> Vec<Fix> {
    let mut found = Vec::new();
    single::search(sources, options, limits::FIX_BYTES, &mut |fix| {
        found.push(fix);
        found.len() < limits::FIXES
    });
    found
}

/// Returns the first fix that `accepts` allows. To apply many, [`fix_all`] is much faster.
pub fn next_fix(source: &Source, options: &Options, accepts: impl Fn(&Fix) -> bool) -> Option<Fix> {
    let mut found = None;
    single::search(std::slice::from_ref(source), options, limits::FIX_BYTES * 16, &mut |fix| {
        found = Some(fix).filter(&accepts);
        found.is_none()
    });
    found
}

/// One way to fix a problem.
struct Attempt {
    title: String,
    edits: Vec<Edit>,
    departures: Vec<Departure>,
    elsewhere: Vec<(Node, Node)>,
    file: Option<Source>,
    needs_review: bool,
    /// A flag, and the values that every node must then get, in order.
    expected: Option<keep_all::ExpectedValues>,
}

/// `text` is the fixed text, which `original` leads to.
fn uncovered_note(original: &Original, text: &str, error: &Problem) -> String {
    if error.span.start > text.len() && !error.span.is_none() {
        return format!("this uncovers an error in another file: {}", error.message);
    }
    let line = original.sources.line(original.span(text, error.span));
    format!("this uncovers another error on line {line}: {}", error.message)
}

fn attempts(analysis: &Analysis, raw: &str, remedy: &Remedy) -> Option<Vec<Attempt>> {
    let site = |span| Site::at(&analysis.checked, raw, span);
    match remedy {
        Remedy::Replace { span, from, to } => {
            values::replace(&analysis.problems, Text::new(raw, false), *span, from, to)
        }
        Remedy::Quote(span) => values::quote(&analysis.problems, &site(*span)?, *span),
        Remedy::Unquote(span) => values::unquote(&site(*span)?, *span),
        Remedy::Bracket(span) => values::bracket(&site(*span)?, *span),
        Remedy::Fill(key, value) => values::fill(&site(*key)?, value),
        Remedy::DropItem { value, item, reason } => values::drop_item(&site(*value)?, item, reason),
        Remedy::Delete(span, reason) => Some(moves::delete(
            &site(*span)?,
            &format!("Delete {}", quote(Text::new(raw, false).of(*span).trim_matches('"'))),
            reason,
        )),
        Remedy::Merge(key) => duplicates::merge(&site(*key)?),
        Remedy::Flatten { key, component, minor, lists_in } => {
            list_value::attempts(analysis, &site(*key)?, *component, *minor, *lists_in)
        }
        Remedy::StartItem(key) => moves::start_item(&site(*key)?),
        Remedy::SwapArgs(key) => moves::swap_args(&analysis.problems, &site(*key)?),
        Remedy::JoinPairs(span) => list_value::join_pairs(&site(*span)?, *span),
        Remedy::Indent(key, parents) => moves::indent(&site(*key)?, parents),
        Remedy::Outdent(key, levels) => moves::outdent(&site(*key)?, *levels),
        Remedy::Move(key) => moved_field::attempts(&site(*key)?),
        Remedy::KeepAll(name) => keep_all::attempts(analysis, &site(*name)?, *name, &[]),
        Remedy::Restore { name, items } => keep_all::attempts(analysis, &site(*name)?, *name, items),
        Remedy::Mount { name, path, is_folder, is_output } => {
            mount::attempts(analysis, &site(*name)?, *name, path, *is_folder, *is_output)
        }
    }
}

impl Attempt {
    fn planned(title: String, plan: Plan) -> Self {
        Self {
            departures: plan.departures,
            elsewhere: plan.elsewhere,
            file: plan.file,
            needs_review: plan.needs_review,
            ..Self::new(title, plan.edits)
        }
    }

    fn new(title: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self {
            title: title.into(),
            edits,
            departures: Vec::new(),
            elsewhere: Vec::new(),
            file: None,
            needs_review: false,
            expected: None,
        }
    }
}
