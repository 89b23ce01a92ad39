//! Runs a parsed template within a budget.
//!
//! `gotmpl` has no hooks, and its own limits count neither template calls nor the size of a loop's body. So
//! calls are added to the tree, which charge the budget and format values as Go does.

use std::fmt;
use std::sync::Arc;

use gotmpl::parse::{
    ActionNode, CommandNode, Expr, ListNode, Node, Number, PipeNode, Pos, SmolStr, TemplateNode,
};
use gotmpl::{Template, Value};

use super::tree::Tree;
use super::{Budget, Data, Failure, format, sprig};
use crate::base::Gather;
use crate::syntax::{self, scalar::Scalar};

// A template can't call these, because its function names can't contain a space.
/// Charges the given number of steps, and prints nothing.
const CHARGE: &str = "kubeargs charge";
/// Charges for the size of its last argument, and returns it.
const WEIGH: &str = "kubeargs weigh";
/// Returns its last argument, or nil if there is none.
const LAST: &str = "kubeargs last";
/// Prepares a value for printing.
const FORMAT: &str = "kubeargs format";

/// The name under which the template itself is registered, next to those that it defines.
const MAIN: &str = "kubeargs main";

/// What an iteration or a template call costs, on top of the size of its body.
const ENTRY_STEPS: usize = 8;

pub fn run(tree: Tree, data: &Data, budget: &Budget) -> Result<String, Failure> {
    let data = data.value(budget)?;
    let mut template = with_functions(&tree, budget);
    for (name, mut body) in tree.definitions.into_iter().chain([(MAIN.into(), tree.main)]) {
        instrument_body(&mut body);
        template = template.add_parse_tree(&name, body);
    }
    let mut output = Output { text: String::new(), budget };
    template.execute_template_fmt(&mut output, MAIN, data)?;
    Ok(output.text)
}

/// Registers only the functions that the tree calls, which is much faster than registering all of them.
fn with_functions(tree: &Tree, budget: &Budget) -> Template {
    let mut template = Template::new("");
    for name in tree.functions() {
        let function = match name.as_str() {
            name if format::FUNCTIONS.contains(&name) => format::call,
            name if sprig::names::is_supported(name) => sprig::call,
            _ => continue,
        };
        let (own_name, budget) = (name.clone(), budget.clone());
        template = template.func(name, move |arguments| {
            arguments.iter().try_for_each(|argument| budget.spend_on(argument))?;
            let result = function(&own_name, arguments, &budget)?;
            budget.spend_on(&result)?;
            Ok(result)
        });
    }
    let (budget, weigh_budget) = (budget.clone(), budget.clone());
    template
        .func(FORMAT, |arguments| Ok(arguments.first().map_or(Value::Nil, format::with_go_floats)))
        .func(LAST, |arguments| Ok(arguments.last().cloned().unwrap_or(Value::Nil)))
        .func(WEIGH, move |arguments| {
            let value = arguments.last().unwrap_or(&Value::Nil);
            weigh_budget.spend_on(value).map(|()| value.clone())
        })
        .func(CHARGE, move |arguments| {
            budget.spend(arguments.iter().filter_map(Value::as_int).sum::<i64>() as usize)?;
            Ok(Value::String(Arc::default()))
        })
}

/// Instruments a body that can run many times, and makes it charge for its size on each run.
fn instrument_body(body: &mut ListNode) {
    let (pos, steps) = (body.pos, ENTRY_STEPS + instrument(body));
    let charge = call(CHARGE, pos, Some(Expr::Number(pos, Number::Int(steps as i64))));
    body.nodes.insert(0, Node::Action(ActionNode { pos, pipe: pipe_of(charge) }));
}

/// Formats what each action prints. Returns the most steps that one run of the list takes, apart from its loops.
fn instrument(list: &mut ListNode) -> usize {
    let mut steps = 0;
    for node in &mut list.nodes {
        match node {
            Node::Action(ActionNode { pos, pipe }) => {
                steps += instrument_pipe(pipe);
                if pipe.decl.is_empty() {
                    pipe.commands.push(call(FORMAT, *pos, None));
                }
            }
            Node::If(branch) | Node::With(branch) => {
                let else_steps = branch.else_body.as_mut().map_or(0, instrument);
                steps += instrument_pipe(&mut branch.pipe) + instrument(&mut branch.body).max(else_steps);
            }
            Node::Range(branch) => {
                instrument_body(&mut branch.body);
                steps += instrument_pipe(&mut branch.pipe) + branch.else_body.as_mut().map_or(0, instrument);
            }
            Node::Template(TemplateNode { pos, name, pipe }) => {
                // Without an argument Go passes nil, whereas `gotmpl` would pass the dot.
                let pipe = pipe.get_or_insert_with(|| pipe_of(call(LAST, *pos, None)));
                steps += name.len() / syntax::Node::BYTES_PER_WEIGHT + instrument_pipe(pipe);
            }
            Node::List(list) => steps += instrument(list),
            Node::Text(_) | Node::Define(_) | Node::Break(_) | Node::Continue(_) => {}
        }
    }
    steps
}

/// Charges for the built-in functions whose time grows with a value. Returns the size of the pipeline in steps.
fn instrument_pipe(pipe: &mut PipeNode) -> usize {
    let mut steps = names_size(&pipe.decl);
    for mut command in std::mem::take(&mut pipe.commands) {
        let pos = command.pos;
        steps += command.args.iter_mut().map(instrument_expr).sum::<usize>();
        let compared = match &mut command.args[..] {
            [Expr::Identifier(_, name), operands @ ..] => match name.as_str() {
                "eq" | "ne" | "lt" | "le" | "gt" | "ge" => Some(operands),
                "index" => operands.get_mut(1..),
                _ => None,
            },
            _ => None,
        };
        if let Some(operands) = compared {
            operands.iter_mut().for_each(weigh);
            if !pipe.commands.is_empty() {
                pipe.commands.push(call(WEIGH, pos, None));
            }
        }
        pipe.commands.push(command);
    }
    // Reading the variable makes `$a = 1` fail if it was never declared. `gotmpl` would declare it.
    if let (true, [name]) = (pipe.is_assign, &pipe.decl[..]) {
        let variable = Expr::Variable(pipe.pos, name.clone(), Vec::new());
        pipe.commands.push(call(LAST, pipe.pos, Some(variable)));
    }
    steps
}

fn instrument_expr(expr: &mut Expr) -> usize {
    1 + match expr {
        Expr::Pipe(_, pipe) => instrument_pipe(pipe),
        Expr::Chain(_, inner, fields) => instrument_expr(inner) + names_size(fields),
        Expr::Field(_, fields) => names_size(fields),
        Expr::Variable(_, name, fields) => name.len() / syntax::Node::BYTES_PER_WEIGHT + names_size(fields),
        _ => 0,
    }
}

fn names_size(names: &[SmolStr]) -> usize {
    names.iter().map(|name| 1 + name.len() / syntax::Node::BYTES_PER_WEIGHT).sum()
}

fn weigh(operand: &mut Expr) {
    let pos = operand.pos();
    if let Expr::Pipe(_, pipe) = operand {
        pipe.commands.push(call(WEIGH, pos, None));
    } else {
        let value = std::mem::replace(operand, Expr::Nil(pos));
        *operand = Expr::Pipe(pos, pipe_of(call(WEIGH, pos, Some(value))));
    }
}

fn pipe_of(command: CommandNode) -> PipeNode {
    PipeNode { pos: command.pos, decl: Vec::new(), commands: vec![command], is_assign: false }
}

fn call(function: &'static str, pos: Pos, argument: Option<Expr>) -> CommandNode {
    let name = Expr::Identifier(pos, SmolStr::new_static(function));
    CommandNode { pos, args: [name].into_iter().chain(argument).collect() }
}

/// Cluster API passes the variables as JSON, so every number is a float.
pub fn to_value(node: &syntax::Node) -> Value {
    match (&node.value, node.scalar()) {
        (syntax::Value::List(items), _) => Value::List(items.iter().map(to_value).collect()),
        (syntax::Value::Map(entries), _) => Value::Map(Arc::new(
            entries.iter().map(|entry| (Arc::from(&*entry.name), to_value(&entry.node))).gather(),
        )),
        (_, Some(Scalar::Bool(value))) => Value::Bool(value),
        (_, Some(Scalar::Int(value))) => Value::Float(value as f64),
        (_, Some(Scalar::Float(value))) => Value::Float(value),
        _ => node.text().map_or(Value::Nil, |text| Value::String(text.into())),
    }
}

/// Collects the output, and fails only when the budget runs out.
struct Output<'a> {
    text: String,
    budget: &'a Budget,
}

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.budget.spend(1 + text.len() / syntax::Node::BYTES_PER_WEIGHT).map_err(|_| fmt::Error)?;
        self.text.write_str(text)
    }
}
