//! Go templates, as Cluster API runs them on a ClusterClass's variables.

mod semver;
mod sprig;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gotmpl::{Template, TemplateError, Value};

use crate::base::limits;
use crate::syntax::scalar::Scalar;
use crate::syntax::{self, Node};

pub enum Failure {
    /// Cluster API fails too. The text completes "…, because".
    Broken(String),
    /// The result can't be worked out here. The text says why.
    Unknown(String),
    TooMuchWork,
}

/// Helm has these, and Cluster API does not.
const HELM_ONLY: [&str; 8] =
    ["toYaml", "fromYaml", "required", "env", "expandenv", "include", "tpl", "lookup"];

/// The work that all templates of one input have done.
#[derive(Clone, Default)]
pub struct Budget(Arc<AtomicUsize>);

impl Budget {
    fn spend(&self, work: usize) -> Result<(), TemplateError> {
        let spent =
            self.0.fetch_add(work.min(limits::EVALUATION_STEPS), Ordering::Relaxed).saturating_add(work);
        if spent > limits::EVALUATION_STEPS { Err(TemplateError::RangeIterLimit) } else { Ok(()) }
    }

    pub fn is_spent(&self) -> bool {
        self.0.load(Ordering::Relaxed) > limits::EVALUATION_STEPS
    }
}

/// Only parses.
pub fn check(source: &str) -> Result<(), Failure> {
    let is_name =
        |step: &str| step.starts_with(char::is_alphabetic) && step.chars().all(char::is_alphanumeric);
    let prints_variable = |rest: &str| {
        let path = rest.split_once("}}").and_then(|(action, _)| action.trim_matches(' ').strip_prefix('.'));
        path.is_some_and(|path| path.split('.').all(is_name))
    };
    // Most templates only print variables, and setting up the engine costs more than all the rest.
    if source.split("{{").skip(1).all(prints_variable) && !source.contains("{{{") {
        return Ok(());
    }
    compile(source, &Budget::default()).map(drop)
}

pub fn render(source: &str, data: &Node, budget: &Budget) -> Result<String, Failure> {
    if let Some(printed) = print_only(source, data) {
        return Ok(printed);
    }
    if let Some(hidden) = references(source).find(|path| look_up(data, path).holds_unknown()) {
        return Err(Failure::Unknown(format!("it depends on `{hidden}`, whose value is not known")));
    }
    let (template, mut output) = (compile(source, budget)?, Output(String::new(), budget));
    budget
        .spend(data.weight(limits::NESTING).unwrap_or(usize::MAX) / 16)
        .map_err(|_| Failure::TooMuchWork)?;
    match template.execute_fmt(&mut output, &value_of(data)) {
        Ok(()) => Ok(output.0),
        Err(_) if budget.is_spent() => Err(Failure::TooMuchWork),
        Err(error) => Err(failure(error)),
    }
}

fn compile(source: &str, budget: &Budget) -> Result<Template, Failure> {
    let (counted, steps) = (instrument(source), budget.clone());
    let template = Template::new("patch").func("kubeargsStep", move |_| steps.spend(8).map(|()| Value::Nil));
    let template =
        template.func("kubeargsPrint", |values| Ok(values.last().map_or(Value::Nil, sprig::as_go_prints)));
    sprig::add(template, source, budget).parse(&counted).map_err(failure)
}

/// Makes each loop and each call of a template pay, even one that prints nothing, and sends what is printed
/// through Go's formatting, which the library lacks for large floats.
fn instrument(source: &str) -> String {
    const SILENT: [&str; 10] =
        ["if", "else", "end", "range", "with", "define", "block", "template", "break", "continue"];
    let mut changed = String::with_capacity(source.len());
    for piece in source.split_inclusive("}}") {
        let closer = if piece.ends_with(" -}}") { " -}}" } else { "}}" };
        let action = piece
            .strip_suffix(closer)
            .and_then(|open| open.rsplit_once("{{"))
            .map_or("", |(_, action)| action);
        let words: Vec<&str> = action
            .trim_start_matches('-')
            .split(|next: char| next.is_whitespace() || next == '(')
            .filter(|word| !word.is_empty())
            .take(2)
            .collect();
        let is_assignment = action.trim_start_matches(['-', ' ']).starts_with('$')
            && words.iter().any(|word| word.contains('='));
        match words.first() {
            Some(&("range" | "define" | "block")) => {
                changed.extend([piece, "{{if kubeargsStep}}{{end", closer])
            }
            Some(word)
                if !SILENT.contains(word)
                    && !word.starts_with("/*")
                    && !is_assignment
                    && action.matches('"').count() % 2 == 0 =>
            {
                changed.extend([&piece[..piece.len() - closer.len()], " | kubeargsPrint", closer]);
            }
            _ => changed += piece,
        }
    }
    changed
}

fn failure(error: TemplateError) -> Failure {
    let text = match &error {
        TemplateError::Parse { message, .. }
        | TemplateError::Lex { message, .. }
        | TemplateError::Exec(message) => message.clone(),
        other => other.to_string(),
    };
    let lacking = match &error {
        TemplateError::UndefinedFunction(name) => Some(name.as_str()),
        TemplateError::RecursionLimit | TemplateError::RangeIterLimit => return Failure::TooMuchWork,
        _ => text.strip_prefix("function \"").and_then(|rest| rest.split('"').next()),
    };
    match lacking {
        Some(name) if HELM_ONLY.contains(&name) => {
            Failure::Broken(format!("`{name}` is a function of Helm's, which Cluster API lacks"))
        }
        Some(name) => Failure::Unknown(format!("kubeargs lacks the function `{name}`")),
        None => Failure::Broken(format!("its template fails: {}", crate::diagnostic::wording::quote(&text))),
    }
}

struct Output<'a>(String, &'a Budget);

impl fmt::Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.1.spend(1 + text.len() / Node::BYTES_PER_WEIGHT).map_err(|_| fmt::Error)?;
        self.0.write_str(text)
    }
}

/// Anything below an unknown value is that unknown value.
pub fn look_up<'a>(data: &'a Node, path: &str) -> &'a Node {
    path.split(['.', '[', ']']).filter(|step| !step.is_empty()).fold(data, |node, step| {
        match step.parse::<usize>() {
            _ if node.is_unknown() => node,
            Ok(index) if node.is_list() => node.items().get(index).unwrap_or(Node::MISSING),
            _ => node.get(step),
        }
    })
}

/// Each `.a.b` and each quoted name in an action, as `index` takes those.
fn references(source: &str) -> impl Iterator<Item = &str> {
    let actions = source.split("{{").skip(1).filter_map(|rest| rest.split("}}").next());
    let words =
        actions.flat_map(|action| action.split(|next: char| next.is_whitespace() || "()|,".contains(next)));
    words
        .filter_map(|word| {
            word.trim_start_matches('$')
                .strip_prefix('.')
                .or_else(|| word.strip_prefix('"')?.strip_suffix('"'))
        })
        .filter(|path| !path.is_empty())
}

/// A template that only prints text variables keeps the placeholders among them.
fn print_only(source: &str, data: &Node) -> Option<String> {
    let mut pieces = source.split("{{");
    let mut printed = pieces.next()?.to_owned();
    for piece in pieces {
        let (action, after) = piece.split_once("}}")?;
        let (path, quote) =
            action.trim().strip_suffix("| quote").map_or((action.trim(), ""), |path| (path.trim(), "\""));
        let path = path
            .strip_prefix('.')
            .filter(|path| path.chars().all(|next| next.is_alphanumeric() || "._".contains(next)))?;
        let value = look_up(data, path);
        let text = value
            .text()
            .filter(|text| value.scalar() == Some(Scalar::Text) && !text.contains(['"', '\\', '\n']))?;
        printed.extend([quote, text, quote, after]);
        (printed.len() <= limits::INPUT_BYTES / 16).then_some(())?;
    }
    Some(printed)
}

/// The variables arrive as JSON, so every number is a float.
fn value_of(node: &Node) -> Value {
    match (&node.value, node.scalar()) {
        (syntax::Value::List(items), _) => Value::List(items.iter().map(value_of).collect()),
        (syntax::Value::Map(entries), _) => Value::Map(Arc::new(
            entries.iter().map(|entry| (Arc::from(&*entry.name), value_of(&entry.node))).collect(),
        )),
        (_, Some(Scalar::Bool(value))) => Value::Bool(value),
        (_, Some(Scalar::Int(value))) => Value::Float(value as f64),
        (_, Some(Scalar::Float(value))) => Value::Float(value),
        _ => node.text().map_or(Value::Nil, |text| Value::String(text.into())),
    }
}
