//! Expressions.

use super::cursor::{Cursor, Parsed};
use super::syntax::{Expr, For, Form, Loop};
use crate::syntax::{Style, Value};

/// From the lowest precedence to the highest.
const OPERATORS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

impl Cursor<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.skip_space();
        let start = self.at;
        let condition = self.operations(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let (yes, no) = self.nested(self.ignores_breaks, |cursor| {
            let yes = cursor.expression()?;
            cursor.expect(":")?;
            Ok((yes, cursor.expression()?))
        })?;
        Ok(self.finish(start, Form::Conditional(Box::new([condition, yes, no]))))
    }

    pub fn finish(&self, start: usize, form: Form) -> Expr {
        Expr { span: self.since(start), form }
    }

    fn operations(&mut self, loosest: usize) -> Parsed<Expr> {
        self.skip_space();
        let start = self.at;
        let mut left = self.unary()?;
        for level in (loosest..OPERATORS.len()).rev() {
            let mut rest = Vec::new();
            while let Some(operator) = OPERATORS[level].iter().find(|operator| self.eat(operator)) {
                rest.push((*operator, self.operations(level + 1)?));
            }
            if !rest.is_empty() {
                left = self.finish(start, Form::Operations(Box::new(left), rest));
            }
        }
        Ok(left)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        self.count_node()?;
        self.skip_space();
        let start = self.at;
        if let Some(operator) = ["-", "!"].into_iter().find(|operator| self.eat(operator)) {
            let operand = self.nested(self.ignores_breaks, Self::unary)?;
            return Ok(self.finish(start, Form::Unary(operator, Box::new(operand))));
        }
        let form = self.term()?;
        let (term, mut steps) = (self.finish(start, form), Vec::new());
        loop {
            if !self.peek().starts_with("...") && self.eat(".") {
                steps.push(if self.eat("*") { None } else { Some(self.attribute_name()?) });
            } else if self.eat("[") {
                steps.push(self.enclosed("]", |cursor| {
                    if cursor.eat("*") { Ok(None) } else { cursor.expression().map(Some) }
                })?);
            } else if steps.is_empty() {
                return Ok(term);
            } else {
                return Ok(self.finish(start, Form::Path(Box::new(term), steps)));
            }
        }
    }

    fn attribute_name(&mut self) -> Parsed<Expr> {
        self.count_node()?;
        let (start, rest) = (self.at, self.rest());
        let digits = rest.len() - rest.trim_start_matches(|next: char| next.is_ascii_digit()).len();
        self.at += digits;
        let name = if digits > 0 { &rest[..digits] } else { self.name()? };
        Ok(self.finish(start, Form::Literal(Value::Scalar(name.into(), Style::Quoted))))
    }

    fn term(&mut self) -> Parsed<Form> {
        if self.eat("\"") {
            self.quoted().map(Form::Template)
        } else if self.eat("<<") {
            self.heredoc().map(Form::Template)
        } else if self.eat("(") {
            // An empty path keeps `(name)` from being read as a bare key.
            self.enclosed(")", Self::expression).map(|inner| Form::Path(Box::new(inner), Vec::new()))
        } else if self.eat("[") {
            self.enclosed("]", |cursor| {
                if cursor.eat("for") {
                    cursor.for_expression(false)
                } else {
                    Ok(Form::List(cursor.list("]")?))
                }
            })
        } else if self.eat("{") {
            self.enclosed("}", |cursor| {
                if cursor.starts_for() {
                    cursor.for_expression(true)
                } else {
                    cursor.nested(false, Self::object)
                }
            })
        } else if self.rest().starts_with(|first: char| first.is_ascii_digit()) {
            Ok(self.number())
        } else {
            self.named()
        }
    }

    fn named(&mut self) -> Parsed<Form> {
        let mut name = self.name().map_err(|_| self.unexpected("a value"))?.to_owned();
        while self.rest().starts_with("::") && self.eat("::") {
            name = [&name, "::", self.name()?].concat();
        }
        if self.eat("(") {
            return self.enclosed(")", |cursor| Ok(Form::Call(name, cursor.list(")")?, cursor.eat("..."))));
        }
        Ok(match name.as_str() {
            "null" => Form::Literal(Value::Null),
            "true" | "false" => Form::Literal(Value::Scalar(name.into(), Style::Plain)),
            _ => Form::Name(name),
        })
    }

    fn number(&mut self) -> Form {
        let text = self.rest();
        let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
        let mut end = digits(0);
        for marks in [&["."][..], &["e+", "e-", "E+", "E-", "e", "E"]] {
            let after =
                marks.iter().find(|mark| text[end..].starts_with(**mark)).map(|mark| end + mark.len());
            end = after.filter(|&after| digits(after) > after).map_or(end, digits);
        }
        self.at += end;
        Form::Literal(Value::Scalar(text[..end].into(), Style::Plain))
    }

    fn enclosed<T>(&mut self, closer: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.nested(true, |cursor| {
            let inner = parse(cursor)?;
            // At the end of the text, the block around this is reported as open.
            if closer == "}" && cursor.peek().is_empty() {
                Ok(inner)
            } else {
                cursor.expect(closer).map(|()| inner)
            }
        })
    }

    fn list(&mut self, closer: &str) -> Parsed<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.peek().starts_with(closer) {
            items.push(self.expression()?);
            if !self.eat(",") {
                break;
            }
        }
        Ok(items)
    }

    fn object(&mut self) -> Parsed<Form> {
        let mut entries = Vec::new();
        loop {
            self.skip_lines();
            if self.rest().is_empty() || self.rest().starts_with('}') {
                return Ok(Form::Object(entries));
            }
            let mut key = self.expression()?;
            if let Form::Name(name) = &key.form {
                key.form = Form::Literal(Value::Scalar(name.as_str().into(), Style::Quoted));
            }
            if !self.eat("=") && !self.eat(":") {
                return Err(self.unexpected("`=`"));
            }
            entries.push((key, self.expression()?));
            if !self.eat(",") && self.peek().starts_with(|next| next != '\n' && next != '}') {
                return Err(self.unexpected("a comma or a line break"));
            }
        }
    }

    fn starts_for(&mut self) -> bool {
        self.peek().strip_prefix("for ").is_some_and(|rest| !rest.trim_start().starts_with(['=', ':']))
            && self.eat("for")
    }

    pub fn loop_header(&mut self) -> Parsed<Loop> {
        let first = self.name()?;
        let (key_name, value_name) = if self.eat(",") { (first, self.name()?) } else { ("", first) };
        self.expect("in")?;
        Ok(Loop {
            key_name: key_name.to_owned(),
            value_name: value_name.to_owned(),
            collection: self.expression()?,
        })
    }

    fn for_expression(&mut self, makes_object: bool) -> Parsed<Form> {
        let header = self.loop_header()?;
        self.expect(":")?;
        let key = makes_object
            .then(|| self.expression().and_then(|key| self.expect("=>").map(|()| key)))
            .transpose()?;
        let (value, groups) = (self.expression()?, self.eat("..."));
        let condition = self.eat("if").then(|| self.expression()).transpose()?;
        Ok(Form::For(Box::new(For { header, key, value, groups, condition })))
    }
}
