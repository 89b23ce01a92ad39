//! Reads a Jinja template with placeholders, and keeps any template from being blamed for YAML that is not written yet.

use super::read::Reader;
use crate::base::Span;
use crate::diagnostic::{Code, Problem, Problems, Severity, UncheckedKind};
use crate::syntax::continuation::ENDS_EARLY;
use crate::syntax::jinja::{self, Conditional};
use crate::syntax::{Excerpt, Node, Value, paste};

pub const UNRENDERED: &str = "nothing was checked: this is a template that has not been rendered yet";

impl Reader<'_> {
    /// Reads a whole file, which may be a template.
    pub fn read_whole(&mut self, name: &str, whole: Excerpt) {
        let (documents, skipped) = (self.input.documents.len(), self.input.skipped.len());
        let (problems, gaps) = (self.problems.all.len(), self.problems.gaps.len());
        let is_jinja =
            jinja::is_template(name) && ["{{", "{%", "{#"].iter().any(|mark| whole.text.contains(mark));
        let advice = if is_jinja { Some(paste::RENDER_FIRST) } else { paste::helm_advice(&whole.text) };
        if is_jinja {
            self.read_jinja(&whole);
        } else {
            self.read_text(whole);
        }
        let Some(advice) = advice else { return };
        let found = self.problems.all.iter().skip(problems).find(|problem| problem.code == Code::Syntax);
        let Some(span) = found.map(|problem| problem.span) else { return };
        self.problems.all.truncate(problems);
        self.problems.gaps.truncate(gaps);
        self.input.documents.truncate(documents);
        self.input.skipped.truncate(skipped);
        self.input.unreadable = true;
        self.problems
            .add(Code::NothingRecognised, span, UNRENDERED)
            .label("this is not YAML yet")
            .help(advice);
    }

    fn read_jinja(&mut self, template: &Excerpt) {
        let none = Default::default();
        let flat =
            jinja::flatten(template, if self.input.variables.stay { &none } else { &self.options.variables });
        let (first, problems) = (self.input.documents.len(), self.problems.all.len());
        self.read_text(flat.text);
        // These tags can join lines. Whether they do depends on the settings of whatever renders them.
        if ["{%-", "-%}", "{#-", "-#}"].iter().any(|mark| template.text.contains(mark)) {
            let from = problems.min(self.problems.all.len());
            self.problems.all.extract_if(from.., |problem| problem.message == ENDS_EARLY).for_each(drop);
        }
        for document in &mut self.input.documents[first..] {
            document.partial |= flat.has_statements;
            document.is_editable &= !flat.has_statements;
        }
        for (span, what) in flat.left_out {
            self.problems.not_checked(UncheckedKind::Document, span, what);
        }
        self.input.conditional.extend(flat.conditional);
    }
}

/// The text of a file that only its name identifies, such as a kubeadm patch. It is null if statements generate it.
pub fn known_content(name: &str, file: &Excerpt) -> Node {
    let span = file.span(0, file.text.len());
    let flat = jinja::is_template(name).then(|| jinja::without_comments(&file.text));
    let content = flat.as_deref().unwrap_or(&file.text);
    match flat.is_some() && content.contains("{%") || paste::unrendered(&Excerpt::copy(content, 0)).is_some()
    {
        true => Node::new(span, Value::Null),
        false => Node::string(span, content),
    }
}

/// Lines under different conditions may never be in the same output, and one may be for another release. So only a
/// name that is wrong in any output stays an error. `conditional` must be in order.
pub fn soften(problems: &mut Problems, conditional: &[Conditional]) {
    let around = |span: Span| {
        let before = &conditional[..conditional.partition_point(|one| one.span.start <= span.start)];
        before.last().filter(|one| span.start < one.span.end)
    };
    let keep = |problem: &mut Problem| {
        let places =
            [problem.span, problem.cause].into_iter().chain(problem.related.iter().map(|(span, _)| *span));
        let mut conditions: Vec<&Conditional> = places.filter_map(around).collect();
        conditions.dedup_by_key(|one| one.span);
        if conditions.len() > 1
            && matches!(problem.code, Code::DuplicateKey | Code::FlagOverridden | Code::FlagReordered)
        {
            return false;
        }
        let is_about_name = matches!(problem.code, Code::UnknownField | Code::UnknownFlag);
        let is_certain = conditions.iter().all(|one| is_about_name && !one.depends_on_version);
        if problem.severity == Severity::Error && problem.code.can_be_ignored() && !is_certain {
            problem.severity = Severity::Warning;
            problem.note("this applies only if the template's conditions give these lines");
        }
        true
    };
    if !conditional.is_empty() {
        problems.all.retain_mut(keep);
    }
}
