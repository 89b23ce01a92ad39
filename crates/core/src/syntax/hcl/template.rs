//! Quoted strings and heredocs, with their interpolations and directives.

use super::cursor::{Cursor, Parsed};
use super::syntax::Part;

/// What ends a template.
#[derive(Clone, Copy)]
enum End {
    Quote,
    /// The offset of the heredoc's closing line, and the indentation that each line loses.
    Offset(usize, usize),
}

impl<'a> Cursor<'a> {
    /// After the opening quote.
    pub fn quoted(&mut self) -> Parsed<Vec<Part>> {
        self.whole(End::Quote).inspect(|_| self.at += 1)
    }

    /// After `<<`.
    pub fn heredoc(&mut self) -> Parsed<Vec<Part>> {
        let is_indented = self.rest().starts_with('-') && self.eat("-");
        let word = self.name()?;
        let Some(text) = self.rest().trim_start_matches('\r').strip_prefix('\n') else {
            return Err(self.error("nothing may follow the word that opens a heredoc, not even a space"));
        };
        let lines = text.split_inclusive('\n').take_while(|line| line.trim() != word);
        let length: usize = lines.clone().map(str::len).sum();
        let Some(closing) = text[length..].find(word) else {
            return Err(self.error("this heredoc is never closed"));
        };
        let indents = lines
            .filter(|line| !line.trim().is_empty())
            .map(|line| line.len() - line.trim_start_matches([' ', '\t']).len());
        let indent = if is_indented { indents.min().unwrap_or(0) } else { 0 };
        self.at += self.rest().len() - text.len();
        let end = self.at + length;
        self.skip_indent(indent, end);
        let parts = self.whole(End::Offset(end, indent))?;
        self.at = self.at.max(end + closing + word.len());
        Ok(parts)
    }

    fn whole(&mut self, end: End) -> Parsed<Vec<Part>> {
        match self.parts(end)? {
            (parts, "") => Ok(parts),
            (_, word) => Err(self.error(&format!("`{word}` has nothing to close here"))),
        }
    }

    /// Also returns the directive that ended the parts, if any.
    fn parts(&mut self, end: End) -> Parsed<(Vec<Part>, &'a str)> {
        let mut parts = Vec::new();
        loop {
            let mut text = self.literal(end)?;
            let rest = self.rest();
            let is_over = matches!(end, End::Offset(offset, _) if self.at >= offset) || rest.starts_with('"');
            if !is_over && rest[2..].starts_with('~') {
                text.truncate(text.trim_end().len());
            }
            parts.extend((!text.is_empty()).then_some(Part::Text(text)));
            if is_over {
                return Ok((parts, ""));
            }
            self.at += if rest[2..].starts_with('~') { 3 } else { 2 };
            let step = self.nested(true, |cursor| match rest.starts_with('$') {
                true => {
                    cursor.expression().and_then(|value| cursor.close(end).map(|()| Ok(Part::Value(value))))
                }
                false => cursor.directive(end),
            })?;
            match step {
                Ok(part) => parts.push(part),
                Err(word) => return Ok((parts, word)),
            }
        }
    }

    /// Returns a part, or the keyword of a closing directive such as `endif`.
    fn directive(&mut self, end: End) -> Parsed<Result<Part, &'a str>> {
        let body = |cursor: &mut Self| cursor.close(end).and_then(|()| cursor.parts(end));
        let (part, closer, wanted) = match self.name()? {
            "if" => {
                let (condition, (yes, word)) = (self.expression()?, body(self)?);
                let (no, word) = if word == "else" { self.parts(end)? } else { (Vec::new(), word) };
                (Part::If(condition, yes, no), word, "endif")
            }
            "for" => {
                let (header, (parts, word)) = (self.loop_header()?, body(self)?);
                (Part::For(header, parts), word, "endfor")
            }
            word => return self.close(end).map(|()| Err(word)),
        };
        if closer == wanted {
            Ok(Ok(part))
        } else {
            Err(self.error(&format!("`%{{ {wanted} }}` is missing")))
        }
    }

    fn close(&mut self, end: End) -> Parsed<()> {
        let strips = self.eat("~");
        self.expect("}")?;
        if strips {
            self.at += self.rest().len() - self.rest().trim_start_matches([' ', '\t', '\r']).len();
            if let (End::Offset(offset, indent), true) = (end, self.rest().starts_with('\n')) {
                self.at += 1;
                self.skip_indent(indent, offset);
            }
        }
        Ok(())
    }

    /// Text up to the next `${`, `%{` or the end.
    fn literal(&mut self, end: End) -> Parsed<String> {
        let mut text = String::new();
        loop {
            let rest = self.rest();
            let next = match (end, rest.chars().next()) {
                (End::Offset(offset, _), _) if self.at >= offset => return Ok(text),
                (End::Quote, Some('"')) => return Ok(text),
                (End::Quote, Some('\n')) | (_, None) => return Err(self.error("a quote is never closed")),
                _ if rest.starts_with("${") || rest.starts_with("%{") => return Ok(text),
                (_, Some(next)) => next,
            };
            self.at += next.len_utf8();
            match (next, end) {
                ('$' | '%', _) if rest.starts_with("$${") || rest.starts_with("%%{") => {
                    self.at += 2;
                    text.extend([next, '{']);
                }
                ('\\', End::Quote) => text.push(self.escape()?),
                ('\r', _) => {}
                ('\n', End::Offset(offset, indent)) => {
                    text.push(next);
                    self.skip_indent(indent, offset);
                }
                _ => text.push(next),
            }
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let code = |digits| {
            Some((char::from_u32(u32::from_str_radix(rest.get(1..=digits)?, 16).ok()?)?, digits + 1))
        };
        let found = match rest.chars().next() {
            Some('n') => Some(('\n', 1)),
            Some('r') => Some(('\r', 1)),
            Some('t') => Some(('\t', 1)),
            Some(same @ ('"' | '\\')) => Some((same, 1)),
            Some('u') => code(4),
            Some('U') => code(8),
            _ => None,
        };
        let (character, length) =
            found.ok_or_else(|| self.error("this is not a valid escape sequence; double the backslash"))?;
        self.at += length;
        Ok(character)
    }

    fn skip_indent(&mut self, indent: usize, end: usize) {
        if self.at < end {
            self.at +=
                self.rest().bytes().take(indent).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        }
    }
}
