//! The operators, functions and fields that each release offers, from `data/cel.tsv`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::types::Type;
use crate::catalog::rows;

pub struct Signature {
    /// The first minor release that has it.
    pub since: u16,
    pub receiver: Option<Type>,
    pub arguments: Vec<Type>,
    pub result: Type,
}

static SIGNATURES: LazyLock<BTreeMap<&'static str, Vec<Signature>>> = LazyLock::new(|| {
    let mut signatures: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (releases, mut row) in rows(include_str!("../../../../data/cel.tsv")) {
        let [names, receiver, arguments, result, choices] =
            std::array::from_fn(|_| row.next().unwrap_or("-"));
        for choice in choices.split(' ').map(Type::parse) {
            let read = |text| Type::parse(text).substitute(&|name| (name == "N").then(|| choice.clone()));
            let list = |column: &'static str| column.split(' ').filter(|text| *text != "-").map(read);
            for name in names.split(' ') {
                signatures.entry(name).or_default().push(Signature {
                    since: releases.first(),
                    receiver: list(receiver).next(),
                    arguments: list(arguments).collect(),
                    result: read(result),
                });
            }
        }
    }
    signatures
});

/// The forms of a function or an operator, in all releases.
pub fn signatures(name: &str) -> &'static [Signature] {
    SIGNATURES.get(name).map_or(&[], Vec::as_slice)
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    SIGNATURES.keys().copied().filter(|name| name.starts_with(char::is_alphabetic))
}

/// The fields of a type, in all releases.
pub fn fields(owner: &Type) -> impl Iterator<Item = (&'static str, &'static Signature)> {
    SIGNATURES.range(".".."/").filter_map(move |(name, signatures)| {
        Some((&name[1..], signatures.iter().find(|one| one.receiver.as_ref() == Some(owner))?))
    })
}

impl Signature {
    /// The result for these types, or `None` if they don't fit.
    pub fn apply(&self, receiver: Option<&Type>, arguments: &[Type]) -> Option<Type> {
        if self.receiver.is_some() != receiver.is_some() || self.arguments.len() != arguments.len() {
            return None;
        }
        let mut bindings = Bindings::default();
        let mut pairs =
            self.receiver.iter().chain(&self.arguments).zip(receiver.into_iter().chain(arguments));
        pairs.all(|(wanted, given)| bindings.fit(wanted, given)).then(|| bindings.fill(&self.result))
    }
}

/// What `A` and `B` stand for in one call.
#[derive(Default)]
struct Bindings([Option<Type>; 2]);

impl Bindings {
    fn index(name: &str) -> Option<usize> {
        ["A", "B"].iter().position(|own| *own == name)
    }

    fn fit(&mut self, wanted: &Type, given: &Type) -> bool {
        if let Some(index) = Self::index(wanted.name) {
            let bound = &mut self.0[index];
            *bound = bound.as_ref().unwrap_or(given).join(given);
            bound.is_some()
        } else if wanted.name == given.name {
            wanted.parameters.iter().zip(&given.parameters).all(|(wanted, given)| self.fit(wanted, given))
        } else if *given == Type::UNKNOWN {
            wanted.parameters.iter().all(|wanted| self.fit(wanted, given))
        } else {
            wanted.join(given).is_some()
        }
    }

    fn fill(&self, result: &Type) -> Type {
        result.substitute(&|name| Some(self.0[Self::index(name)?].clone().unwrap_or(Type::UNKNOWN)))
    }
}
