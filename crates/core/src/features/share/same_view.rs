//! Makes sure that the recipient of a link sees the sender's flags, and no error that a stand-in caused.

use std::collections::{BTreeMap, HashSet};

use super::stand_ins::StandIns;
use crate::base::{Order, Source, Sources, Span, limits};
use crate::diagnostic::{Code, Severity};
use crate::model::Options;
use crate::pipeline;
use crate::privacy::{self, Reason, Removal, Review};
use crate::secrets::{find_in, looks_plain};
use crate::syntax::edit::{Edit, apply_to_all};
use crate::syntax::lines::lines;

const MOST_TRIALS: usize = 200;

/// The index of a file, and the number of a line in it.
pub type Line = (usize, usize);

struct View {
    /// Each with its line.
    errors: Vec<(Line, Code)>,
    /// Without the parts that are secret, such as the password of a URL.
    harmless_flags: HashSet<String>,
    secret_parts: HashSet<String>,
}

impl View {
    fn of(sources: &[Source], options: &Options) -> Self {
        let analysis = pipeline::run(sources, options);
        let line = |span: Span| (analysis.sources.index_at(span.start), analysis.sources.line(span));
        let errors = analysis.problems.iter().filter(|problem| problem.severity == Severity::Error);
        let flags = privacy::harmless_flags(&analysis.invocations);
        let (harmless_flags, secret_parts) = flags.map(|flag| privacy::split_secrets(flag, &[])).unzip();
        Self {
            errors: errors.map(|problem| (line(problem.span), problem.code)).collect(),
            harmless_flags,
            secret_parts,
        }
    }
}

/// Keeps each value that reaches a harmless flag in another form, such as through `lower`, `format` or a condition.
pub fn keep_sources_of_flags(sources: &[Source], options: &Options, review: &mut Review) {
    let text = &review.text;
    let is_in_hcl = |removal: &Removal| {
        review
            .hcl
            .iter()
            .any(|span| span.start <= removal.pieces[0].start && removal.pieces[0].end <= span.end)
    };
    // Equal values get equal stand-ins, and are compared alike, so they are tried together.
    let mut equals: BTreeMap<Vec<&str>, Vec<&Removal>> = BTreeMap::new();
    for removal in &review.removals {
        let pieces: Vec<&str> = removal.pieces.iter().map(|piece| &text[piece.clone()]).collect();
        let is_candidate = match (removal.reason, &pieces[..]) {
            (Reason::Variable | Reason::Field, _) if is_in_hcl(removal) => true,
            (Reason::Variable, [value]) => looks_plain(value) || is_number(value),
            _ => false,
        };
        if is_candidate && pieces.iter().all(|piece| is_setting(piece) && !review.is_secret(piece)) {
            equals.entry(pieces).or_default().push(removal);
        }
    }
    if equals.is_empty() {
        return;
    }
    let (own, groups): (_, Vec<_>) = (View::of(sources, options), equals.into_values().collect());
    let (mut suspects, mut kept) = (vec![&groups[..]], HashSet::new());
    for _ in 0..MOST_TRIALS.min(2 * limits::INPUT_BYTES / text.len()) {
        let Some(tried) = suspects.pop() else { break };
        let mut removals = tried.concat();
        removals.order_by_key(|removal| removal.pieces[0].start);
        let view = View::of(&apply_to_all(sources, &StandIns::default().edits(text, &removals)), options);
        // A stand-in that is rejected changes the flags too, though its value may feed none.
        let is_rejected = view
            .errors
            .iter()
            .any(|error| !own.errors.contains(error) && (error.1 == Code::Syntax || !is_in_hcl(removals[0])));
        match tried {
            _ if view.harmless_flags == own.harmless_flags => {}
            [_] if is_rejected || view.secret_parts != own.secret_parts => {}
            [_] => kept.extend(removals.iter().map(|removal| removal.pieces[0].start)),
            _ => suspects.extend(<[_; 2]>::from(tried.split_at(tried.len() / 2))),
        }
    }
    review.removals.retain(|removal| !kept.contains(&removal.pieces[0].start));
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

fn is_setting(text: &str) -> bool {
    let mut words = text.split(|next: char| !next.is_alphanumeric());
    // Only its first half may be what a flag gets.
    let is_login = text.split_once(':').is_some_and(|(_, rest)| rest.starts_with(char::is_alphabetic));
    is_number(text) || words.all(looks_plain) && !is_login && find_in(text).is_empty()
}

/// The errors that only the recipient would see, each with its line.
pub fn new_errors(own: (&[Source], &Options), shared: (&[Source], &Options)) -> Vec<(Line, Code)> {
    let mut errors = View::of(shared.0, shared.1).errors;
    if !errors.is_empty() {
        let own: HashSet<(Line, Code)> = View::of(own.0, own.1).errors.into_iter().collect();
        errors.retain(|error| !own.contains(error));
    }
    errors
}

/// The edits of `shared` that add comments to silence these errors.
/// A value that a script replaces on the node is such an error once the script is left out.
pub fn excuses(
    errors: &[(Line, Code)],
    own: (&[Source], &Options),
    (shared, options): (&[Source], &Options),
) -> Vec<Edit> {
    let mut new: BTreeMap<Line, Vec<&str>> = BTreeMap::new();
    for (line, code) in errors.iter().filter(|(_, code)| code.can_be_ignored()) {
        let codes = new.entry(*line).or_default();
        codes.extend((!codes.contains(&code.as_str())).then(|| code.as_str()));
    }
    let mut comments = Vec::new();
    for (index, file) in Sources::new(shared).files().iter().enumerate() {
        for (line, number) in lines(file.source.text()).zip(1..) {
            let Some(codes) = new.get(&(index, number)).map(|codes| codes.join(", ")) else { continue };
            let end = file.start + line.start + line.indent + line.content.len();
            let text = format!(" # kubeargs: ignore {codes} -- the link leaves out what makes this valid");
            comments.push(Edit { start: end, end, text });
        }
    }
    let is_harmless = || {
        let (seen, excused) =
            (View::of(shared, options), View::of(&apply_to_all(shared, &comments), options));
        // If the sender's errors are gone, silencing the new ones would say that all is well.
        let has_own_errors = View::of(own.0, own.1).errors.is_empty() || !excused.errors.is_empty();
        // Inside a string, a comment would be a part of the value.
        has_own_errors
            && excused.harmless_flags == seen.harmless_flags
            && excused.errors.len() < seen.errors.len()
    };
    if comments.is_empty() || is_harmless() { comments } else { Vec::new() }
}
