//! `# kubeargs: ignore CODE` silences a code on the same line, or on the next line if the comment is alone on its line.

use std::collections::HashSet;

use crate::base::Span;
use crate::diagnostic::Code;
use crate::model::Context;
use crate::syntax::lines::lines;

const MARK: &str = "kubeargs: ignore";

pub fn apply(context: &mut Context) {
    let mut silenced: HashSet<(usize, usize, Code)> = HashSet::new();
    for file in context.sources.files().iter().filter(|file| file.source.text().contains(MARK)) {
        let mut waiting = Vec::new();
        for (line, number) in lines(file.source.text()).zip(file.source.lines_before + 1..) {
            let comment =
                line.content.split_once(MARK).filter(|(before, _)| before.trim_end().ends_with(['#', '/']));
            // Anything after ` -- ` is the reason.
            let names = comment.map_or("", |(_, rest)| rest.split(" -- ").next().unwrap_or_default());
            for name in names.split([' ', ',']).filter(|name| !name.is_empty()) {
                let span = Span::new(
                    file.start + line.start + line.indent,
                    file.start + line.start + line.indent + line.content.len(),
                );
                let reason = match name.parse::<Code>() {
                    Ok(code) if code.can_be_ignored() => {
                        waiting.push(code);
                        continue;
                    }
                    Ok(code) => format!(
                        "`{code}` can't be ignored, because it means that part of the input was not checked"
                    ),
                    Err(error) => error.to_string(),
                };
                context.problems.add(
                    Code::IgnoredField,
                    span,
                    format!("this comment has no effect: {reason}"),
                );
            }
            if !line.content.starts_with(['#', '/']) && !line.content.is_empty() {
                silenced.extend(waiting.drain(..).map(|code| (file.start, number, code)));
            }
        }
    }
    if !silenced.is_empty() {
        let sources = &context.sources;
        let key = |span: Span, code| Some((sources.file_at(span.start)?.start, sources.line(span), code));
        context
            .problems
            .all
            .retain(|problem| key(problem.span, problem.code).is_none_or(|key| !silenced.contains(&key)));
    }
}
