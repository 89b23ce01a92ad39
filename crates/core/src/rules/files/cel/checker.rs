//! Works out the type of a parsed expression, and stops at the first fault.

use cel::common::ast::{
    CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, ListExpr, LiteralValue, MapExpr, operators,
};

use super::fault::Fault;
use super::library;
use super::types::Type;
use crate::base::{go, limits};
use crate::catalog::NEWEST_DOCUMENTED;
use crate::diagnostic::wording::quote;

/// Macros that the parser leaves as calls: name, number of variables, numbers of arguments, first release, result.
const MACROS: [(&str, usize, &[usize], u16, &str); 10] = [
    ("optMap", 1, &[2], 0, "optional<unknown>"),
    ("optFlatMap", 1, &[2], 0, "unknown"),
    ("sortBy", 1, &[2], 34, "list<unknown>"),
    ("all", 2, &[3], 32, "bool"),
    ("exists", 2, &[3], 32, "bool"),
    ("existsOne", 2, &[3], 32, "bool"),
    ("exists_one", 2, &[3], 32, "bool"),
    ("transformList", 2, &[3, 4], 32, "list<unknown>"),
    ("transformMap", 2, &[3, 4], 32, "map<unknown,unknown>"),
    ("transformMapEntry", 2, &[3, 4], 32, "map<unknown,unknown>"),
];
const TYPE_NAMES: [&str; 11] =
    ["bool", "bytes", "double", "int", "list", "map", "null_type", "optional_type", "string", "type", "uint"];
/// How the names of other types start, as in `google.protobuf.Timestamp`.
const PACKAGES: [&str; 3] = ["google", "kubernetes", "net"];

pub struct Checker<'a> {
    minor: u16,
    /// The file's variable comes first, and then those of the enclosing macros.
    scope: Vec<(&'a str, Type)>,
    depth: usize,
    /// The arguments of `format` may mix types.
    is_in_format: bool,
    /// Each field that the expression reads, after the name that it is read from, if there is one.
    pub reads: Vec<String>,
}

type Checked = Result<Type, Fault>;

impl<'a> Checker<'a> {
    pub fn new(variable: &'a str, of: Type, minor: u16) -> Self {
        Self { minor, scope: vec![(variable, of)], depth: 0, is_in_format: false, reads: Vec::new() }
    }

    pub fn type_of(&mut self, node: &'a IdedExpr) -> Checked {
        if self.depth >= limits::NESTING {
            return Err(Fault::Unchecked("is nested too deeply"));
        }
        self.depth += 1;
        let found = match &node.expr {
            Expr::Literal(value) => Ok(literal(value)),
            Expr::Ident(name) => self.variable(name),
            Expr::Select(select) if select.test => {
                self.select(&select.operand, &select.field).map(|_| Type::BOOL)
            }
            Expr::Select(select) => self.select(&select.operand, &select.field),
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.list(list),
            Expr::Map(map) => self.map(map),
            Expr::Comprehension(comprehension) => self.comprehension(comprehension),
            Expr::Struct(_) | Expr::Unspecified => Err(Fault::Unchecked("builds a protobuf message")),
        };
        self.depth -= 1;
        found
    }

    fn variable(&self, name: &str) -> Checked {
        let name = name.trim_start_matches('.');
        match self.scope.iter().rfind(|(own, _)| *own == name) {
            Some((_, of)) => Ok(of.clone()),
            None if TYPE_NAMES.contains(&name) => Ok(Type::named("type")),
            None if PACKAGES.contains(&name) => Ok(Type::UNKNOWN),
            None => Err(Fault::unknown_variable(name, self.scope[0].0)),
        }
    }

    fn select(&mut self, operand: &'a IdedExpr, field: &str) -> Checked {
        let owner = self.type_of(operand)?;
        self.reads.push(format!("{}.{field}", name_of(operand).unwrap_or_default()));
        self.field(&owner, field)
    }

    fn field(&self, owner: &Type, name: &str) -> Checked {
        match (owner.name, &owner.parameters[..]) {
            ("unknown", _) => Ok(Type::UNKNOWN),
            ("map", [_, value]) => Ok(value.clone()),
            ("optional", [inner]) => Ok(Type::of("optional", [self.field(inner, name)?])),
            _ if owner.is_dynamic() => Ok(Type::DYN),
            _ => match library::fields(owner).find(|(own, _)| *own == name) {
                Some((_, field)) if field.since > self.minor => Err(Fault::too_new(name, field.since)),
                Some((_, field)) => Ok(field.result.clone()),
                None if self.minor > NEWEST_DOCUMENTED => {
                    Err(Fault::Unchecked("reads a field that may be new"))
                }
                None => Err(Fault::unknown_field(owner, name)),
            },
        }
    }

    fn call(&mut self, call: &'a CallExpr) -> Checked {
        let (name, target) = (call.func_name.trim_start_matches('.'), call.target.as_deref());
        if let (operators::OPT_SELECT, [operand, field]) = (name, &call.args[..]) {
            let found = self.select(operand, string_of(field).unwrap_or_default())?;
            return Ok(if found.name == "optional" { found } else { Type::of("optional", [found]) });
        }
        if let Some(prefix) = target.and_then(name_of) {
            let qualified = format!("{}.{name}", prefix.trim_start_matches('.'));
            let is_namespace = |own: &str| own.split_once('.').is_some_and(|(first, _)| first == prefix);
            if !library::signatures(&qualified).is_empty()
                || self.variable(prefix).is_err() && library::function_names().any(is_namespace)
            {
                return self.function(&qualified, None, &call.args);
            }
        }
        let receiver = target.map(|target| self.type_of(target)).transpose()?;
        let is_called = |own: &str, counts: &[usize]| own == name && counts.contains(&call.args.len());
        match MACROS.iter().find(|(own, _, counts, ..)| receiver.is_some() && is_called(own, counts)) {
            Some((.., since, _)) if *since > self.minor => Err(Fault::too_new(name, *since)),
            Some((_, variables, .., result)) => {
                self.macro_arguments(&call.args, *variables).map(|()| Type::parse(result))
            }
            None => self.function(name, receiver.as_ref(), &call.args),
        }
    }

    fn macro_arguments(&mut self, arguments: &'a [IdedExpr], variables: usize) -> Result<(), Fault> {
        let (names, bodies) = arguments.split_at(variables);
        let outer = self.scope.len();
        self.scope.extend(names.iter().filter_map(name_of).map(|name| (name, Type::UNKNOWN)));
        bodies.iter().try_for_each(|body| self.type_of(body).map(drop))?;
        self.scope.truncate(outer);
        Ok(())
    }

    fn function(&mut self, name: &str, receiver: Option<&Type>, arguments: &'a [IdedExpr]) -> Checked {
        let forms = library::signatures(name);
        match forms.iter().map(|form| form.since).min() {
            None if self.minor > NEWEST_DOCUMENTED => {
                return Err(Fault::Unchecked("calls a function that may be new"));
            }
            None => return Err(Fault::unknown_function(name)),
            Some(since) if since > self.minor => return Err(Fault::too_new(name, since)),
            Some(_) => {}
        }
        let was_in_format = self.is_in_format;
        self.is_in_format |= name == "format";
        let types = arguments.iter().map(|argument| self.type_of(argument)).collect::<Result<Vec<_>, _>>()?;
        self.is_in_format = was_in_format;
        check_constant(name, arguments)?;

        let mut results = forms.iter().filter_map(|form| form.apply(receiver, &types));
        let first = results.next().ok_or_else(|| Fault::wrong_types(name, receiver, &types, forms))?;
        Ok(match results.all(|other| other == first) {
            true => first,
            false if types.iter().chain(receiver).all(Type::is_certain) => Type::DYN,
            false => Type::UNKNOWN,
        })
    }

    fn list(&mut self, list: &'a ListExpr) -> Checked {
        let items = list.elements.iter().enumerate();
        let items = items.map(|(index, item)| (item, list.optional_indices.contains(&index)));
        Ok(Type::of("list", [self.common_type(items)?]))
    }

    fn map(&mut self, map: &'a MapExpr) -> Checked {
        let entries = map.entries.iter().filter_map(|entry| match &entry.expr {
            EntryExpr::MapEntry(entry) => Some(entry),
            EntryExpr::StructField(_) => None,
        });
        let keys = self.common_type(entries.clone().map(|entry| (&entry.key, false)))?;
        Ok(Type::of("map", [keys, self.common_type(entries.map(|entry| (&entry.value, entry.optional)))?]))
    }

    /// Kubernetes requires one type for all the items of a literal. Each comes with whether it is marked `?`.
    fn common_type(&mut self, items: impl Iterator<Item = (&'a IdedExpr, bool)>) -> Checked {
        let as_dyn = |of: &Type| of.substitute(&|name| (name == "any").then_some(Type::DYN));
        let mut common: Option<Type> = None;
        for (item, is_optional) in items {
            let mut own = self.type_of(item)?;
            if is_optional {
                own = own.parameters.pop().unwrap_or(Type::UNKNOWN);
            }
            let earlier = common.unwrap_or_else(|| own.clone());
            if !self.is_in_format
                && own.is_certain()
                && earlier.is_certain()
                && as_dyn(&own) != as_dyn(&earlier)
            {
                let reason = format!("mixes `{earlier}` and `{own}` in one list or map");
                return Err(Fault::new(
                    reason,
                    "convert the items to one type, with `string(…)` or `dyn(…)`",
                ));
            }
            common = Some(earlier.join(&own).unwrap_or(Type::DYN));
        }
        Ok(common.unwrap_or(Type::UNKNOWN))
    }

    /// The parser expands `all`, `exists`, `map` and `filter` into this form.
    fn comprehension(&mut self, comprehension: &'a ComprehensionExpr) -> Checked {
        let range = self.type_of(&comprehension.iter_range)?;
        let item = match (range.name, range.parameters.first()) {
            ("list" | "map", Some(first)) => first.clone(),
            ("dyn" | "unknown", _) => range,
            ("any", _) => {
                let help = "wrap the claim in `dyn(…)`, as in `dyn(claims.roles).map(…)`";
                return Err(Fault::new("iterates over a claim, which is not known to be a list", help));
            }
            _ => {
                let reason = format!("iterates over a value of type `{range}`");
                return Err(Fault::new(reason, "a macro such as `all` or `map` needs a list or a map"));
            }
        };
        let (outer, accumulator) = (self.scope.len(), self.type_of(&comprehension.accu_init)?);
        self.scope.extend([(&*comprehension.accu_var, accumulator), (&*comprehension.iter_var, item)]);
        self.type_of(&comprehension.loop_step)?;
        let result = self.type_of(&comprehension.result);
        self.scope.truncate(outer);
        result
    }
}

/// kube-apiserver parses these functions' constant arguments when it compiles the expression.
fn check_constant(function: &str, arguments: &[IdedExpr]) -> Result<(), Fault> {
    if matches!(function, "matches" | "find" | "findAll")
        && let Some(pattern) = arguments.iter().rev().find_map(string_of)
        && let Some(why) = go::regexp::syntax_error(pattern)
    {
        return Err(Fault::new(
            format!("has {}, which is not a valid regular expression", quote(pattern)),
            why,
        ));
    }
    let Some(text) = arguments.first().and_then(string_of) else { return Ok(()) };
    let help = match function {
        "duration" if go::duration(text).is_none() => "write a duration such as `24h` or `1m30s`",
        "timestamp" if !go::text::is_time(text) => "write a time such as `2030-01-02T15:04:05Z`",
        _ => return Ok(()),
    };
    Err(Fault::new(format!("passes {} to `{function}`, which can't parse it", quote(text)), help))
}

fn literal(value: &LiteralValue) -> Type {
    Type::named(match value {
        LiteralValue::Boolean(_) => "bool",
        LiteralValue::Bytes(_) => "bytes",
        LiteralValue::Double(_) => "double",
        LiteralValue::Int(_) => "int",
        LiteralValue::Null => "null",
        LiteralValue::String(_) => "string",
        LiteralValue::UInt(_) => "uint",
    })
}

fn name_of(node: &IdedExpr) -> Option<&str> {
    if let Expr::Ident(name) = &node.expr { Some(name) } else { None }
}

fn string_of(node: &IdedExpr) -> Option<&str> {
    if let Expr::Literal(LiteralValue::String(text)) = &node.expr { Some(text.inner()) } else { None }
}
