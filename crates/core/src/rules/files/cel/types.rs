//! CEL's types, and which of them fit together.

use std::fmt;

/// A name with its parameters, such as `map<string,int>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: &'static str,
    pub parameters: Vec<Type>,
}

impl Type {
    /// kubeargs can't tell which type kube-apiserver infers, so nothing about the value is an error.
    pub const UNKNOWN: Self = Self::named("unknown");
    /// kube-apiserver learns the type only when it evaluates the expression.
    pub const DYN: Self = Self::named("dyn");
    pub const BOOL: Self = Self::named("bool");

    pub const fn named(name: &'static str) -> Self {
        Self { name, parameters: Vec::new() }
    }

    pub fn of(name: &'static str, parameters: impl IntoIterator<Item = Self>) -> Self {
        // Nested macros can double a type's size at each step.
        const LARGEST: usize = 16;
        let whole = Self { name, parameters: parameters.into_iter().collect() };
        if whole.size() > LARGEST { Self::UNKNOWN } else { whole }
    }

    /// Reads the notation of `data/cel.tsv`, in which only a last parameter has parameters of its own.
    pub fn parse(text: &'static str) -> Self {
        match text.strip_suffix('>').and_then(|text| text.split_once('<')) {
            Some(("map", inner)) => Self::of("map", inner.splitn(2, ',').map(Self::parse)),
            Some((name, inner)) => Self::of(name, [Self::parse(inner)]),
            None => Self::named(text),
        }
    }

    /// Replaces each name for which `replacement` has a type.
    pub fn substitute(&self, replacement: &impl Fn(&str) -> Option<Self>) -> Self {
        replacement(self.name).unwrap_or_else(|| {
            Self::of(self.name, self.parameters.iter().map(|one| one.substitute(replacement)))
        })
    }

    /// A claim has the type `any`. It works like `dyn`, except that a macro can't iterate over it.
    pub fn is_dynamic(&self) -> bool {
        matches!(self.name, "dyn" | "any")
    }

    pub fn is_certain(&self) -> bool {
        *self != Self::UNKNOWN && self.parameters.iter().all(Self::is_certain)
    }

    /// The type that holds values of both types. `None` if CEL doesn't let them meet.
    pub fn join(&self, other: &Self) -> Option<Self> {
        match (self.name, other.name) {
            _ if self == other => Some(self.clone()),
            ("unknown", _) | (_, "unknown") => Some(Self::UNKNOWN),
            _ if self.is_dynamic() || other.is_dynamic() => Some(Self::DYN),
            ("null", name) | (name, "null") => is_nullable(name).then_some(Self::UNKNOWN),
            (name, other_name) if name == other_name => {
                let pairs = self.parameters.iter().zip(&other.parameters);
                let joined: Option<Vec<Self>> = pairs.map(|(one, other)| one.join(other)).collect();
                // CEL keeps one of the two types whole, and which one depends on its release.
                joined.map(|parameters| Self::of(name, parameters.iter().map(|_| Self::UNKNOWN)))
            }
            _ => None,
        }
    }

    fn size(&self) -> usize {
        1 + self.parameters.iter().map(Self::size).sum::<usize>()
    }
}

fn is_nullable(name: &str) -> bool {
    !matches!(name, "bool" | "int" | "uint" | "double" | "string" | "bytes" | "list" | "map" | "type")
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::UNKNOWN { "dyn" } else { self.name })?;
        let parameters: Vec<String> = self.parameters.iter().map(Self::to_string).collect();
        if parameters.is_empty() { Ok(()) } else { write!(out, "({})", parameters.join(", ")) }
    }
}
