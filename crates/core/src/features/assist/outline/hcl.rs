//! HCL. Only literals become nodes, and any other expression is null.

use super::{CURSOR, ELSEWHERE, Layout, Reader, Role, Token, is_word, null};
use crate::syntax::{Entry, EntryForm, Node, Style, Value};

/// The result of these functions has the keys of their arguments.
const TRANSPARENT: [&str; 4] = ["yamlencode", "jsonencode", "merge", "tomap"];

impl Reader<'_> {
    pub(super) fn hcl_documents(&mut self) -> Vec<Node> {
        let mut documents = Vec::new();
        while !self.is_done() {
            documents.push(self.body(Layout::HclBody));
        }
        documents
    }

    fn skip_hcl_blank(&mut self) {
        loop {
            self.skip_blank();
            match self.rest() {
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ..] => self
                    .skip_to(self.text[self.at..].find("*/").map_or(self.text.len(), |at| self.at + at + 2)),
                _ => return,
            }
        }
    }

    fn hcl_token(&self) -> Token {
        if self.peek() == Some(b'"') {
            return self.quoted(usize::MAX);
        }
        let length =
            self.rest().iter().take_while(|byte| **byte != b'/' && is_word(char::from(**byte))).count();
        Token::plain(self.at..self.at + length)
    }

    /// The inside of a block or an object, with its closing brace.
    fn body(&mut self, layout: Layout) -> Node {
        let mut entries = Vec::new();
        loop {
            self.skip_hcl_blank();
            if self.eat(b'}') || self.is_done() {
                return Node::of_entries(ELSEWHERE, entries);
            }
            let token = self.hcl_token();
            if token.whole.is_empty() && !self.is_at_gap() {
                self.skip_to(self.text.ceil_char_boundary(self.at + 1).min(self.text.len()));
                continue;
            }
            entries.push(self.hcl_entry(token, layout));
            self.skip_expression();
            self.eat(b',');
        }
    }

    fn hcl_entry(&mut self, mut token: Token, layout: Layout) -> Entry {
        let rest = self.text[token.whole.end..].trim_start_matches([' ', '\t']);
        let is_bare = !rest.starts_with(['=', ':', '{', '"']);
        let has_cursor = self.take(&token, if is_bare { Role::BareKey } else { Role::Key }, layout);
        self.skip_spaces();
        let (mut node, mut form) = (null(), EntryForm::Attribute);
        if self.eat(b'=') || self.eat(b':') {
            node = self.expression();
        } else if !is_bare {
            // A resource goes by its type, which is its first label.
            if &self.text[token.content.clone()] == "resource" {
                token = self.hcl_token();
            }
            self.at += self.rest().iter().take_while(|byte| !matches!(byte, b'{' | b'\n')).count();
            if self.rest().starts_with(b"{") {
                self.at += 1;
                (node, form) = (self.nested(&|reader| reader.body(Layout::HclBody)), EntryForm::Block);
            }
        }
        if has_cursor {
            node.span = CURSOR;
        }
        Entry { form, ..Entry::new(&self.text[token.content], node) }
    }

    fn expression(&mut self) -> Node {
        self.skip_spaces();
        if self.eat(b'{') {
            return self.nested(&|reader| reader.body(Layout::HclExpression));
        }
        if self.eat(b'[') {
            return self.nested(&|reader| Node::list(ELSEWHERE, reader.expressions()));
        }
        if self.rest().starts_with(b"<<") {
            return self.heredoc();
        }
        let token = self.hcl_token();
        let name = &self.text[token.whole.clone()];
        if self.text[token.whole.end..].starts_with('(') {
            if !TRANSPARENT.contains(&name) {
                return unknown();
            }
            self.at = token.whole.end + 1;
            return self.nested(&|reader| {
                let mut entries = Vec::new();
                for argument in reader.expressions() {
                    entries.extend_from_slice(argument.entries());
                }
                Node::of_entries(ELSEWHERE, entries)
            });
        }
        let mut node = self.take_scalar(&token, Role::Value, Layout::HclExpression);
        if matches!(node.value, Value::Scalar(_, Style::Plain)) && name.contains('.') {
            node.value = unknown().value;
        }
        let rest = self.text[self.at..].trim_start_matches([' ', '\t']);
        let is_operand = !rest.is_empty() && !rest.starts_with(['\r', '\n', '#', '/', ',', '}', ']', ')']);
        if is_operand { unknown() } else { node }
    }

    /// The items of a list or the arguments of a call, with the closing bracket.
    fn expressions(&mut self) -> Vec<Node> {
        let (mut items, mut has_comma) = (Vec::new(), true);
        loop {
            self.skip_hcl_blank();
            if self.eat(b']') || self.eat(b')') || self.peek() == Some(b'}') || self.is_done() {
                return items;
            }
            let item = self.expression();
            self.skip_expression();
            if item.span == CURSOR {
                self.check_commas(has_comma);
            }
            items.push(item);
            has_comma = self.eat(b',');
        }
    }

    /// Skips what is left of an expression.
    fn skip_expression(&mut self) {
        let mut depth = 0;
        while let Some(&byte) = self.rest().first() {
            match byte {
                b'\n' | b',' | b')' | b']' | b'}' if depth == 0 => break,
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth -= 1,
                b'"' => self.at = self.quoted(usize::MAX).whole.end - 1,
                b'#' => self.at = self.line_end(self.at) - 1,
                b'/' if self.rest().starts_with(b"//") => self.at = self.line_end(self.at) - 1,
                _ => {}
            }
            self.at += 1;
        }
        self.skip_to(self.at);
    }

    fn heredoc(&mut self) -> Node {
        let marker = self.text[self.at..self.line_end(self.at)].trim_start_matches(['<', '-']).trim_ascii();
        self.skip_line();
        let (start, mut end, mut after) = (self.at, self.at, self.at);
        while after < self.text.len() {
            after = self.line_end(end + 1);
            if self.text[end..after].trim_ascii() == marker {
                break;
            }
            end = after;
        }
        let node = if self.has_cursor(&(start..end)) {
            self.inner(end, self.indent_at(start + 1))
        } else {
            Node::string(ELSEWHERE, &self.text[start..end])
        };
        self.skip_to(after);
        node
    }
}

/// Like an alias, an expression has a value that the outline can't see.
fn unknown() -> Node {
    Node { value: Value::Scalar("*".into(), Style::Plain), ..null() }
}
