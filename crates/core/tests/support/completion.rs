//! Asks for suggestions at a byte offset, and applies them as an editor would.

use kubeargs_core::{Completion, Options, Source, Suggestions, suggest};

pub fn suggest_at(text: &str, at: usize, options: &Options) -> Suggestions {
    let (line, column) = (text[..at].split('\n').count(), text[line_start(text, at)..at].chars().count() + 1);
    suggest(&Source::new("", text), options, line, column)
}

/// Returns the new text, and the offset of the cursor in it.
pub fn apply(text: &str, at: usize, completion: &Completion) -> (String, usize) {
    let offset = |text: &str, characters| text.chars().take(characters).map(char::len_utf8).sum::<usize>();
    let line = line_start(text, at);
    let [start, end] =
        [completion.column, completion.end_column].map(|column| line + offset(&text[line..], column - 1));
    assert!(start <= at && at <= end && !text[start..end].contains('\n'), "{completion:?} at {at} of {text}");
    (
        [&text[..start], &completion.text, &text[end..]].concat(),
        start + offset(&completion.text, completion.cursor),
    )
}

fn line_start(text: &str, at: usize) -> usize {
    let first = text.len() - text.trim_start_matches('\u{feff}').len();
    text[..at].rfind('\n').map_or(first.min(at), |end| end + 1)
}
