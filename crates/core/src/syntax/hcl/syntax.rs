//! HCL before it is evaluated.

use crate::base::Span;
use crate::syntax::Value;

pub struct Item {
    pub name: String,
    pub name_span: Span,
    pub content: Content,
}

pub enum Content {
    Attribute(Expr),
    Block { labels: Vec<String>, body: Vec<Item>, span: Span },
}

pub struct Expr {
    pub span: Span,
    pub form: Form,
}

pub enum Form {
    Literal(Value),
    Template(Vec<Part>),
    List(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    Name(String),
    /// A value, and the attributes and indexes that follow it. `None` is a splat.
    Path(Box<Expr>, Vec<Option<Expr>>),
    /// The boolean is true if `...` follows the last argument.
    Call(String, Vec<Expr>, bool),
    Unary(&'static str, Box<Expr>),
    /// Operators of one precedence, which apply from the left.
    Operations(Box<Expr>, Vec<(&'static str, Expr)>),
    Conditional(Box<[Expr; 3]>),
    For(Box<For>),
}

pub struct For {
    pub header: Loop,
    /// Only in the form that makes an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub condition: Option<Expr>,
}

pub struct Loop {
    pub key_name: String,
    pub value_name: String,
    pub collection: Expr,
}

pub enum Part {
    Text(String),
    Value(Expr),
    If(Expr, Vec<Part>, Vec<Part>),
    For(Loop, Vec<Part>),
}

impl Item {
    pub fn block(&self) -> Option<(&[String], &[Self])> {
        match &self.content {
            Content::Block { labels, body, .. } => Some((labels, body)),
            Content::Attribute(_) => None,
        }
    }
}

pub fn attribute<'a>(body: &'a [Item], name: &str) -> Option<&'a Expr> {
    body.iter().rev().find_map(|item| match &item.content {
        Content::Attribute(value) if item.name == name => Some(value),
        _ => None,
    })
}
