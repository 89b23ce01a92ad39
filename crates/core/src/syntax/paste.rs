//! Extracts a configuration from what people paste around it: Markdown, shell scripts, indentation and `...`.

use super::lines::{Line, is_omission, lines};
use super::{Excerpt, hcl};
use crate::base::{Span, limits};
use crate::diagnostic::{Code, Problems};

/// A code fence can contain a here-document. Deeper nesting is not unwrapped.
const LAYERS: usize = 2;

/// Returns the code fences or here-documents in the text, or `None` if it has neither. Stops just past the limit.
pub fn unwrap(excerpt: &Excerpt) -> Option<Vec<Excerpt<'static>>> {
    unwrap_layers(excerpt, LAYERS)
}

fn unwrap_layers(excerpt: &Excerpt, layers: usize) -> Option<Vec<Excerpt<'static>>> {
    let text = &*excerpt.text;
    // A fast path for the usual case, a script inside YAML, where every marker is deeply indented.
    let is_near_margin = |at: usize| {
        let lead = &text.as_bytes()[at.saturating_sub(512)..at];
        !lead.rsplit(|byte| *byte == b'\n').next().unwrap_or_default().starts_with(b"      ")
            || !text.trim_start_matches(['-', '\n']).starts_with("apiVersion:")
    };
    if layers == 0
        || !["```", "~~~", "<<"]
            .iter()
            .any(|mark| memchr::memmem::find_iter(text.as_bytes(), mark).any(is_near_margin))
    {
        return None;
    }
    let (mut found, takes_here_documents) = (Vec::new(), !hcl::is_hcl(text));
    let mut all = lines(text);
    while found.len() <= limits::WRAPPED_PIECES
        && let Some(line) = all.next()
    {
        let opened =
            fence(line.content).or_else(|| here_document(line.content).filter(|_| takes_here_documents));
        if line.is_in_block {
            continue;
        }
        let Some((closer, strips_tabs)) = opened else { continue };
        let closes = |inner: &Line| {
            inner.content == closer
                || closer.starts_with(['`', '~'])
                    && inner.content.starts_with(closer)
                    && inner.indent <= line.indent + 3
        };
        let mut body = Excerpt::default();
        for inner in all.by_ref().take_while(|inner| !closes(inner)) {
            let tabs =
                if strips_tabs { inner.raw.len() - inner.raw.trim_start_matches('\t').len() } else { 0 };
            body.append(excerpt, inner.start + tabs..inner.end());
        }
        if matches!(line.content.strip_prefix(closer), Some("diff" | "patch")) {
            body = Excerpt::default();
        }
        found.extend(unwrap_layers(&body, layers - 1).unwrap_or_else(|| vec![body]));
    }
    (!found.is_empty()).then_some(found)
}

fn fence(content: &str) -> Option<(&str, bool)> {
    let content = content.trim_start_matches('\u{feff}');
    let info = content.trim_start_matches(['`', '~']);
    let marks = &content[..content.len() - info.len()];
    (marks.len() >= 3 && !info.contains('`')).then_some((marks, false))
}

/// Returns the closing word, and whether leading tabs are stripped.
fn here_document(content: &str) -> Option<(&str, bool)> {
    let (command, rest) = content.split_once("<<")?;
    let is_yaml =
        command.is_empty() || command.starts_with("- ") || command.split(' ').next()?.ends_with(':');
    let word = rest
        .trim_start_matches(['-', ' ', '"', '\'', '\\'])
        .split(|next: char| !next.is_alphanumeric() && next != '_')
        .next()?;
    let is_comment = command.starts_with('#') && !command.starts_with("# cat ");
    (!is_yaml && !is_comment && !rest.starts_with('<') && word.starts_with(char::is_alphabetic))
        .then_some((word, rest.starts_with('-')))
}

/// Removes common indentation and the lines that mark omissions. Returns the spans of those lines.
pub fn tidy(excerpt: &mut Excerpt) -> Vec<Span> {
    let text = &*excerpt.text;
    let bom = if text.starts_with('\u{feff}') { 3 } else { 0 };
    let is_indented = text[bom..].trim_start_matches(['\r', '\n']).starts_with([' ', '\t']);
    let has_prompt = text[bom..].trim_start().lines().next().is_some_and(is_prompt);
    if !is_indented && !has_prompt && !text.contains("...") && !text.contains('…') {
        return Vec::new();
    }
    let all: Vec<Line> = lines(&text[bom..]).collect();
    let has_content = |line: &&Line| !line.content.is_empty() && !line.content.starts_with('#');
    let ends_document = |index: usize| {
        all[index].raw.trim_end() == "..."
            && all[index + 1..].iter().find(has_content).is_none_or(|next| next.raw.starts_with("---"))
    };
    let omits: Vec<bool> = all
        .iter()
        .enumerate()
        .map(|(index, line)| is_omission(line.content) && !ends_document(index))
        .collect();
    let margin = all
        .iter()
        .filter(has_content)
        .filter(|line| !is_omission(line.content))
        .map(|line| line.indent)
        .min()
        .unwrap_or(0);
    if margin == 0 && !has_prompt && !omits.contains(&true) {
        return Vec::new();
    }
    let (mut tidied, mut omissions) = (Excerpt::default(), Vec::new());
    for (line, omits) in all.iter().zip(omits) {
        if omits {
            omissions.push(excerpt.span(bom + line.start, bom + line.end()));
        } else if has_prompt && is_prompt(line.raw) {
            tidied.push("---\n", excerpt.span(bom + line.start, bom + line.end()), false);
        } else {
            tidied.append(excerpt, bom + line.start + margin.min(line.indent)..bom + line.end());
        }
    }
    *excerpt = tidied;
    omissions
}

/// Such as `$ cat a.yaml` or `root@cp1:~# cat a.yaml`.
fn is_prompt(line: &str) -> bool {
    let lead =
        line.split_inclusive(['$', '#']).next().filter(|lead| lead.ends_with(['$', '#'])).unwrap_or_default();
    let is_shell = lead == "$" || lead.contains('@') && !lead.contains(": ") && !lead.starts_with([' ', '-']);
    is_shell && line[lead.len()..].chars().next().is_none_or(char::is_whitespace)
}

/// Reports the first no-break space where YAML needs a normal space.
pub fn reject_no_break_space(excerpt: &Excerpt, problems: &mut Problems) -> bool {
    let text = &*excerpt.text;
    let misplaced = |line: Line| {
        if line.is_in_block || line.content.starts_with('#') {
            return None;
        }
        let at = line.content.find('\u{a0}')?;
        let before = &line.content[..at];
        let is_structure = matches!(before, "" | "-") || before.ends_with(':') && !before.contains(": ");
        is_structure.then_some(line.start + line.indent + at)
    };
    let Some(at) = text.contains('\u{a0}').then(|| lines(text).find_map(misplaced)).flatten() else {
        return false;
    };
    let message = "this is a no-break space, which YAML treats as part of a key, so the nesting is lost";
    problems.add(Code::Syntax, excerpt.span(at, at + 2), message).help(
        "replace every no-break space with a normal space; they often come from web pages and chat tools",
    );
    true
}

/// Finds the first line of control flow in an unrendered template, and returns advice for it.
pub fn unrendered(excerpt: &Excerpt) -> Option<(Span, &'static str)> {
    let text = &*excerpt.text;
    let is_helm =
        text.contains("{{") && [".Values", ".Release", "include \""].iter().any(|mark| text.contains(mark));
    let is_flow = |line: &Line| {
        let action = ["{%", "%{"]
            .into_iter()
            .chain(is_helm.then_some("{{"))
            .find_map(|mark| line.content.strip_prefix(mark));
        let word = action.and_then(|action| action.trim_start_matches(['-', '~', ' ']).split(' ').next());
        !line.is_in_block && matches!(word, Some("if" | "for" | "range" | "with" | "define"))
    };
    let line =
        (is_helm || text.contains("{%") || text.contains("%{")).then(|| lines(text).find(is_flow))??;
    let advice = if is_helm {
        "run `helm template` first, and check its output"
    } else {
        "render it first, and check the output"
    };
    Some((excerpt.span(line.start + line.indent, line.start + line.indent + line.content.len()), advice))
}

/// Normalises what would only confuse the parser: lone carriage returns, Markdown quote markers and JSON
/// surrogate pairs.
pub fn normalise(excerpt: &mut Excerpt) {
    if excerpt.text.contains('\r') && !excerpt.text.contains('\n') {
        excerpt.text = excerpt.text.replace('\r', "\n").into();
    }
    if excerpt.text.starts_with("> ") {
        let mut unquoted = Excerpt::default();
        for line in lines(&excerpt.text) {
            let mark = if line.raw.starts_with("> ") { 2 } else { usize::from(line.raw.starts_with('>')) };
            unquoted.append(excerpt, line.start + mark..line.end());
        }
        *excerpt = unquoted;
    }
    let text = &*excerpt.text;
    if !text.trim_start_matches(['\u{feff}', ' ', '\n']).starts_with('{') {
        return;
    }
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut joined, mut done) = (Excerpt::default(), 0);
    for (at, _) in text.match_indices("\\u") {
        let pair = unit(at).filter(|first| (0xd800..0xdc00).contains(first) && at >= done).zip(unit(at + 6));
        if let Some(Ok(character)) = pair.and_then(|pair| char::decode_utf16([pair.0, pair.1]).next()) {
            joined.append(excerpt, done..at);
            joined.push(&character.to_string(), excerpt.span(at, at + 12), false);
            done = at + 12;
        }
    }
    if done > 0 {
        joined.append(excerpt, done..text.len());
        *excerpt = joined;
    }
}
