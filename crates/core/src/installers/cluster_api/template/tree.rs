//! Parses a template, and adds the checks of Go's parser that `gotmpl` leaves out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use gotmpl::parse::{DefineNode, Expr, ListNode, Node, Parser, PipeNode, SmolStr};

use super::{Failure, scan, sprig};
use crate::diagnostic::wording::quote;

pub struct Tree {
    pub main: ListNode,
    /// The bodies of `define` and `block`, by name.
    pub definitions: BTreeMap<SmolStr, ListNode>,
}

impl Tree {
    pub fn parse(source: &str) -> Result<Self, Failure> {
        Self::parse_with(source, sprig::names::why_missing)
    }

    /// `why_missing` says which functions exist.
    pub fn parse_with(source: &str, why_missing: fn(&str) -> Option<String>) -> Result<Self, Failure> {
        let (main, definitions) = Parser::new(&scan::prepare(source)?, "{{", "}}")?.parse()?;
        let tree = Self { main, definitions: by_name(definitions)? };
        if let Some(reason) = tree.functions().into_iter().find_map(|name| why_missing(name)) {
            return Err(Failure::Broken(reason));
        }
        for body in tree.definitions.values().chain([&tree.main]) {
            Scope::default().check_list(body)?;
        }
        Ok(tree)
    }

    /// Visits every operand and function name, including those in branches that never run.
    pub fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Expr)) {
        visit_list(&self.main, visitor);
        self.definitions.values().for_each(|body| visit_list(body, visitor));
    }

    pub fn functions(&self) -> BTreeSet<&SmolStr> {
        let mut names = BTreeSet::new();
        self.visit(&mut |expr| {
            if let Expr::Identifier(_, name) = expr {
                names.insert(name);
            }
        });
        names
    }

    /// The text of every branch. `None` if an action prints something too.
    pub fn fixed_texts(&self) -> Option<Vec<String>> {
        let (mut texts, mut lists) = (Vec::new(), vec![&self.main]);
        while let Some(list) = lists.pop() {
            for node in &list.nodes {
                match node {
                    Node::Text(text) => texts.push(text.text.to_string()),
                    Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                        lists.extend([&branch.body].into_iter().chain(&branch.else_body));
                    }
                    Node::List(list) => lists.push(list),
                    Node::Action(action) if !action.pipe.decl.is_empty() => {}
                    _ => return None,
                }
            }
        }
        Some(texts)
    }
}

/// The variables that have been declared. Go rejects any other, even in a branch that never runs.
#[derive(Default)]
struct Scope<'a> {
    names: HashSet<&'a SmolStr>,
    /// The same names, in the order of their declarations.
    stack: Vec<&'a SmolStr>,
}

impl<'a> Scope<'a> {
    fn check_list(&mut self, list: &'a ListNode) -> Result<(), Failure> {
        for node in &list.nodes {
            match node {
                Node::Action(action) => self.check_pipe(&action.pipe)?,
                Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                    let outer_count = self.stack.len();
                    self.check_pipe(&branch.pipe)?;
                    self.check_list(&branch.body)?;
                    if let Some(else_body) = &branch.else_body {
                        self.check_list(else_body)?;
                    }
                    for name in self.stack.drain(outer_count..) {
                        self.names.remove(name);
                    }
                }
                Node::Template(call) => call.pipe.iter().try_for_each(|pipe| self.check_pipe(pipe))?,
                Node::List(list) => self.check_list(list)?,
                Node::Text(_) | Node::Define(_) | Node::Break(_) | Node::Continue(_) => {}
            }
        }
        Ok(())
    }

    fn check_pipe(&mut self, pipe: &'a PipeNode) -> Result<(), Failure> {
        for name in &pipe.decl {
            if self.names.insert(name) {
                self.stack.push(name);
            }
        }
        let mut undeclared = None;
        visit_pipe(pipe, &mut |expr| {
            if let Expr::Variable(_, name, _) = expr
                && name != "$"
                && !self.names.contains(name)
            {
                undeclared.get_or_insert(name);
            }
        });
        match undeclared {
            Some(name) => Err(Failure::syntax(format!("the variable {} is not declared", quote(name)))),
            None => Ok(()),
        }
    }
}

/// As in Go, a name may be defined twice only if one of the bodies is empty.
fn by_name(definitions: Vec<DefineNode>) -> Result<BTreeMap<SmolStr, ListNode>, Failure> {
    let mut bodies = BTreeMap::new();
    for DefineNode { name, body, .. } in definitions {
        if bodies.get(&name).is_none_or(ListNode::is_empty_tree) {
            bodies.insert(name, body);
        } else if !body.is_empty_tree() {
            return Err(Failure::Broken(format!("the template defines {} twice", quote(&name))));
        }
    }
    Ok(bodies)
}

fn visit_list<'a>(list: &'a ListNode, visitor: &mut impl FnMut(&'a Expr)) {
    for node in &list.nodes {
        match node {
            Node::Action(action) => visit_pipe(&action.pipe, visitor),
            Node::If(branch) | Node::Range(branch) | Node::With(branch) => {
                visit_pipe(&branch.pipe, visitor);
                visit_list(&branch.body, visitor);
                if let Some(else_body) = &branch.else_body {
                    visit_list(else_body, visitor);
                }
            }
            Node::Template(call) => call.pipe.iter().for_each(|pipe| visit_pipe(pipe, visitor)),
            Node::List(body) | Node::Define(DefineNode { body, .. }) => visit_list(body, visitor),
            Node::Text(_) | Node::Break(_) | Node::Continue(_) => {}
        }
    }
}

fn visit_pipe<'a>(pipe: &'a PipeNode, visitor: &mut impl FnMut(&'a Expr)) {
    for expr in pipe.commands.iter().flat_map(|command| &command.args) {
        visit_expr(expr, visitor);
    }
}

fn visit_expr<'a>(expr: &'a Expr, visitor: &mut impl FnMut(&'a Expr)) {
    visitor(expr);
    match expr {
        Expr::Pipe(_, pipe) => visit_pipe(pipe, visitor),
        Expr::Chain(_, inner, _) => visit_expr(inner, visitor),
        _ => {}
    }
}
