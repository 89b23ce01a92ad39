//! Finds Markdown's code fences and the shell's here-documents.

use super::{Piece, Split, Wrapper};
use crate::base::limits;
use crate::syntax::lines::{Line, lines};
use crate::syntax::{Excerpt, hcl, shell, yaml};

/// Returns `None` if the text has neither.
pub fn unwrap(excerpt: &Excerpt) -> Option<Split> {
    let text = &*excerpt.text;
    let is_hcl = hcl::is_hcl(text);
    let (mut pieces, mut taken) = (Vec::<Piece>::new(), Vec::new());
    let (mut all, mut margin, mut in_comment, mut open_string) = (lines(text), None, false, None);
    while pieces.len() <= limits::WRAPPED_PIECES
        && let Some(line) = all.next()
    {
        in_comment |= is_hcl && line.content.starts_with("/*");
        if in_comment || line.is_in_block || line.content.is_empty() {
            in_comment &= !line.content.contains("*/");
            continue;
        }
        open_string = open_string.filter(|indent| line.indent > *indent);
        if open_string.is_some() || opens_string(&line) {
            open_string.get_or_insert(line.indent);
            continue;
        }
        let margin = *margin.get_or_insert(line.indent);
        let (wrapper, is_partial, mut body) = if let Some(fence) = Fence::opened_by(&line) {
            (Wrapper::Fence, false, fence.body(excerpt, &line, &mut all))
        } else if let Some(document) = HereDocument::opened_by(&line) {
            let body = document.body(excerpt, &mut all);
            // A heredoc in HCL is a string. So is a line of YAML that only looks like the start of one.
            if is_hcl || !body.is_closed && line.indent > margin && !document.runs_cat() {
                continue;
            }
            if let Some(previous) = pieces.last_mut().filter(|_| document.appends()) {
                previous.is_partial = true;
            }
            (Wrapper::HereDocument(document.path()), document.appends() || document.writes_patch(), body)
        } else {
            continue;
        };
        body.text.is_inner = excerpt.is_inner;
        taken.push(line.start..body.end.max(line.end()));
        pieces.push(Piece { wrapper, place: excerpt.span_of(&line), body: body.text, is_partial });
    }
    if pieces.is_empty() || yaml::is_only_maps(text) {
        return None;
    }
    Some(Split { pieces, rest: excerpt.without(&taken) })
}

/// Whether a line of YAML starts a quoted string that continues on the lines below.
fn opens_string(line: &Line) -> bool {
    let item = line.content.strip_prefix("- ");
    let keyed = item.unwrap_or(line.content).split_once(' ').filter(|(key, _)| key.ends_with(':'));
    let value = keyed.map(|(_, value)| value).or(item).unwrap_or_default();
    ['"', '\''].into_iter().any(|quote| value.strip_prefix(quote).is_some_and(|rest| !rest.contains(quote)))
}

#[derive(Default)]
struct Body {
    text: Excerpt<'static>,
    /// The offset after its last line, or after its closing line.
    end: usize,
    is_closed: bool,
}

struct Fence<'a> {
    marks: &'a str,
    /// What follows the marks: the language, or in a chat message the first line.
    info: &'a str,
}

impl<'a> Fence<'a> {
    fn opened_by(line: &Line<'a>) -> Option<Self> {
        let info = line.content.trim_start_matches(['`', '~']);
        let marks = &line.content[..line.content.len() - info.len()];
        (marks.len() >= 3 && !info.contains('`')).then_some(Self { marks, info })
    }

    fn body(&self, excerpt: &Excerpt, opening: &Line, rest: impl Iterator<Item = Line<'a>>) -> Body {
        let mut body = Body::default();
        if self.info.split(' ').next().is_some_and(|word| word.ends_with(':')) {
            body.text.append(excerpt, opening.content_range().start + self.marks.len()..opening.end());
        }
        for line in rest {
            body.end = line.end();
            let may_close = !line.is_in_block && !line.is_comment();
            if may_close && line.content.starts_with(self.marks) && line.indent <= opening.indent + 3 {
                break;
            }
            // Chat tools let the closing marks follow the last line.
            if let Some(last) = line.content.strip_suffix(self.marks).filter(|last| !last.contains('`'))
                && may_close
                && !last.is_empty()
                && self.marks.starts_with('`')
            {
                body.text.append(excerpt, line.start..line.content_range().start + last.len());
                break;
            }
            body.text.append(excerpt, line.start..line.end());
        }
        if matches!(self.info, "diff" | "patch") {
            body.text = Excerpt::default();
        }
        body
    }
}

struct HereDocument<'a> {
    command: &'a str,
    closer: &'a str,
    strips_tabs: bool,
    /// The closing word has no quotes, so the shell expands variables and escapes.
    expands: bool,
}

impl<'a> HereDocument<'a> {
    fn opened_by(line: &Line<'a>) -> Option<Self> {
        let command = line.content.strip_prefix("# ").filter(|rest| rest.starts_with("cat "));
        let command = command.unwrap_or(line.content);
        let at = redirection(command)?;
        if line.entry().is_some() || line.is_item() {
            return None;
        }
        let after = &command[at + 2..];
        let word = after.trim_start_matches(['-', ' ', '\t']);
        let bare = word.trim_start_matches(['"', '\'', '\\']);
        let closer = bare.split(|next: char| !next.is_alphanumeric() && !"_-".contains(next)).next()?;
        let is_shift = command[..at].contains("((");
        (!is_shift && closer.starts_with(|first: char| first.is_alphabetic() || first == '_')).then_some(
            Self { command, closer, strips_tabs: after.starts_with('-'), expands: bare.len() == word.len() },
        )
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.command.split([' ', '\t', '(', '"', '\''])
    }

    fn runs_cat(&self) -> bool {
        self.words().any(|word| matches!(word, "cat" | "tee"))
    }

    /// The file that `tee` writes, or else the one after `>`.
    fn path(&self) -> Option<String> {
        let after_tee = self.command.split_once("tee ").map(|(_, rest)| rest);
        let after_arrow = self.command.split_once('>').map(|(_, rest)| rest.trim_start_matches('>'));
        let mut words = after_tee.or(after_arrow)?.split([' ', '\t', '"', '\'', '<', '>']);
        words.find(|word| !word.is_empty() && !word.starts_with('-')).map(str::to_owned)
    }

    fn appends(&self) -> bool {
        self.words().any(|word| word.starts_with(">>"))
            || self.words().skip_while(|word| *word != "tee").any(|word| matches!(word, "-a" | "--append"))
    }

    fn writes_patch(&self) -> bool {
        self.words().any(|word| word.contains("patches/"))
    }

    fn body(&self, excerpt: &Excerpt, rest: impl Iterator<Item = Line<'a>>) -> Body {
        let (mut body, mut has_prompts) = (Body::default(), None);
        for line in rest {
            body.end = line.end();
            // An interactive shell shows `> ` before each line.
            let mut kept = line.raw;
            if *has_prompts.get_or_insert(line.content.starts_with("> ")) {
                kept = kept.trim_start_matches(' ');
                kept = kept.strip_prefix("> ").or(kept.strip_prefix('>')).unwrap_or(kept);
            }
            if !line.is_in_block && kept.trim().trim_end_matches(['"', '\'', ')']) == self.closer {
                body.is_closed = true;
                break;
            }
            if self.strips_tabs {
                kept = kept.trim_start_matches('\t');
            }
            let range = line.end() - kept.len()..line.end();
            if self.expands {
                expand(excerpt, range, &mut body.text);
            } else {
                body.text.append(excerpt, range);
            }
        }
        body
    }
}

/// The offset of the first `<<` that is not in a comment or between quotes.
fn redirection(command: &str) -> Option<usize> {
    const LONGEST_COMMAND: usize = 1024;
    let bytes = &command.as_bytes()[..command.len().min(LONGEST_COMMAND)];
    memchr::memmem::find(bytes, b"<<")?;
    let mut at = 0;
    while at < bytes.len() {
        match &bytes[at..] {
            [b'#', ..] if at == 0 || bytes[at - 1] == b' ' => return None,
            [b'<', b'<', b'<', ..] => at += 2,
            [b'<', b'<', ..] => return Some(at),
            [b'\\', ..] => at += 1,
            // A quote that stays open, as in `sh -c "cat <<EOF`, contains a script.
            [b'"', b'$', b'(', ..] => {}
            [quote @ (b'"' | b'\'' | b'`'), after @ ..] => {
                let is_closing = |index: &usize| *index == 0 || after[index - 1] != b'\\';
                at += memchr::memchr_iter(*quote, after).find(is_closing).map_or(0, |index| index + 1);
            }
            _ => {}
        }
        at += 1;
    }
    None
}

/// Removes the shell's escapes, and writes what it substitutes in a form that is a placeholder everywhere.
fn expand(from: &Excerpt, range: std::ops::Range<usize>, to: &mut Excerpt) {
    let text = &from.text[..range.end];
    let (mut copied, mut at) = (range.start, range.start);
    while let Some(found) = memchr::memchr3(b'$', b'`', b'\\', &text.as_bytes()[at..]) {
        at += found;
        if let [b'\\', b'$' | b'`' | b'\\', ..] = &text.as_bytes()[at..] {
            to.append(from, copied..at);
            (copied, at) = (at + 1, at + 2);
        } else if let Some((length, placeholder)) = shell::substitution(&text[at..]) {
            to.append(from, copied..at);
            to.push(&placeholder, from.span(at, at + length), false);
            (copied, at) = (at + length, at + length);
        } else {
            at += 1;
        }
    }
    to.append(from, copied..range.end);
}
