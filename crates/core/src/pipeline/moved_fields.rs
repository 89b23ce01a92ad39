//! Tells where an unknown field belongs, if another API version has it where it is written.

use std::collections::HashMap;

use crate::base::Span;
use crate::diagnostic::wording::list;
use crate::diagnostic::{Code, Problems, Remedy};
use crate::installers;
use crate::model::{Checked, Destination, MovedField};

pub fn explain(checked: &[Checked], problems: &mut Problems) {
    if !problems.all.iter().any(|problem| problem.code == Code::UnknownField) {
        return;
    }
    let fields: Vec<MovedField> =
        checked.iter().flat_map(|one| installers::moved_fields(&one.document)).collect();
    let mut by_key: HashMap<Span, Vec<&MovedField>> = HashMap::new();
    for field in &fields {
        for step in field.steps().filter(|step| step.is_written()) {
            let at_key = by_key.entry(step.key).or_default();
            // An alias leads to the same text many times.
            if at_key.iter().all(|other| other.path != field.path) {
                at_key.push(field);
            }
        }
    }
    for problem in problems.all.iter_mut().filter(|problem| problem.code == Code::UnknownField) {
        let Some(fields) = by_key.get(&problem.span) else { continue };
        problem.help(fields.iter().map(|field| advice(field)).collect::<Vec<_>>().join("; "));
        problem.note(format!("it is written as in {}", fields[0].version));
        problem.remedy = Some(Remedy::Move(problem.span));
    }
}

fn advice(field: &MovedField) -> String {
    let place = match &field.to {
        Destination::Paths(paths) => list(paths.iter().map(|path| format!("`{path}`")), "and"),
        Destination::Documents { kinds, path, .. } => {
            format!("`{path}` in the {}", list(kinds.iter().map(|kind| kind.name), "and the"))
        }
        Destination::Gone(reason) => return format!("this API version has no `{}`: {reason}", field.path),
    };
    format!("in this API version, `{}` is {place}", field.path)
}
