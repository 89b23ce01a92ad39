//! From a resource to the providers that write and read it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::providers::KINDS;
use super::resources::split;
use crate::base::go::text::decode_base64;
use crate::base::{Cost, Location, Sources, Span};
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::model::Document;
use crate::pipeline::Analysis;
use crate::syntax::Node;

/// What one EncryptionConfiguration does. It never holds a key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Encryption {
    pub location: Location,
    /// Whether the release loads the file. If not, a running server keeps its old one, and a restart fails.
    pub loads: bool,
    /// One for each name in the file, and always one for `secrets`.
    pub chains: Vec<Chain>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Chain {
    pub resource: String,
    /// The name or wildcard in the file that decides. Without one, the resource is stored in plain text.
    pub rule: Option<String>,
    pub location: Option<Location>,
    /// The first one writes, and each of them reads.
    pub providers: Vec<Provider>,
    pub writes_plain: bool,
    pub reads_plain: bool,
}

/// A provider with one of its keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provider {
    /// `aescbc`, `aesgcm`, `secretbox`, `kms v1`, `kms v2` or `identity`.
    pub kind: String,
    /// The name of the key or of the KMS provider. It is part of the stored data.
    pub name: Option<String>,
    pub location: Location,
    /// Tells two keys of one name apart. `None` where the input hides the key.
    #[serde(skip)]
    pub(crate) fingerprint: Option<u64>,
}

impl Encryption {
    /// The chain of any resource, such as `secrets` or `deployments.apps`.
    pub fn chain_for(&self, resource: &str) -> Chain {
        let resource = resource.trim().to_lowercase();
        let (name, group) = split(&resource);
        let ruled_by = |rule| self.chains.iter().find(|chain| chain.rule.as_deref().map(split) == Some(rule));
        let found = [(name, group), ("*", group), ("*", "*")].into_iter().find_map(ruled_by).cloned();
        Chain { resource: resource.clone(), ..found.unwrap_or_else(Chain::plain) }
    }
}

impl Chain {
    fn plain() -> Self {
        Self {
            resource: String::new(),
            rule: None,
            location: None,
            providers: Vec::new(),
            writes_plain: true,
            reads_plain: true,
        }
    }
}

impl std::fmt::Display for Provider {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.kind)?;
        self.name.iter().try_for_each(|name| write!(out, " {name}"))
    }
}

pub fn describe(analysis: &mut Analysis, document: &Document, loads: bool) {
    let (mut chains, mut places) = (Vec::<Chain>::new(), HashMap::new());
    for entry in document.root.get("resources").items() {
        let items = entry.get("providers").items().iter();
        let providers: Vec<(Span, Provider)> =
            items.flat_map(|item| providers_of(item, &analysis.sources)).collect();
        let mut written_plain = Vec::new();
        for (item, name) in
            entry.get("resources").items().iter().filter_map(|item| Some((item, item.text()?)))
        {
            if !analysis.problems.try_spend(Cost::ChainLinks, providers.len() + 1, entry.key) {
                return;
            }
            let index = *places.entry(split(name)).or_insert_with(|| {
                let location = Some(analysis.sources.locate(item.span));
                chains.push(Chain {
                    resource: name.to_owned(),
                    rule: Some(name.to_owned()),
                    location,
                    ..Chain::plain()
                });
                chains.len() - 1
            });
            let chain = &mut chains[index];
            let is_first = chain.providers.is_empty();
            chain.providers.extend(providers.iter().map(|(_, provider)| provider.clone()));
            chain.writes_plain = chain.providers.first().is_some_and(|first| first.kind == "identity");
            chain.reads_plain =
                !is_first && chain.reads_plain || providers.iter().any(|(_, one)| one.kind == "identity");
            written_plain.extend((is_first && chain.writes_plain).then_some(name));
        }
        if let Some((first, others)) = written_plain.split_first() {
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            let message = format!(
                "new writes of {}{more} are stored in plain text, because `identity` comes first",
                quote(first)
            );
            let problem = analysis.problems.add(Code::PlaintextProvider, providers[0].0, message);
            if providers.len() > 1 {
                problem
                    .note("the providers after it only read")
                    .help("to encrypt, move `identity` to the end");
            }
        }
    }
    let mut encryption = Encryption { location: analysis.sources.locate(document.place()), loads, chains };
    if !places.contains_key(&("secrets", "")) {
        encryption.chains.insert(0, encryption.chain_for("secrets"));
    }
    if !analysis.encryption.last().is_some_and(|last| *last == encryption) {
        analysis.encryption.push(encryption);
    }
}

fn providers_of(item: &Node, sources: &Sources) -> Vec<(Span, Provider)> {
    let provider = |kind: &str, name: &Node, material: &Node, place: Span| {
        let fingerprint = material.known_text().map(|text| {
            let mut hasher = DefaultHasher::new();
            decode_base64(text).unwrap_or_else(|| text.into()).hash(&mut hasher);
            hasher.finish()
        });
        (
            place,
            Provider {
                kind: kind.to_owned(),
                name: name.text().map(str::to_owned),
                location: sources.locate(place),
                fingerprint,
            },
        )
    };
    let Some((kind, settings)) =
        KINDS.iter().map(|kind| (*kind, item.get(kind))).find(|(_, settings)| !settings.is_null())
    else {
        // A placeholder may stand for any provider.
        return item
            .text()
            .map(|text| provider(text, Node::MISSING, Node::MISSING, item.span))
            .into_iter()
            .collect();
    };
    match kind {
        "identity" => vec![provider(kind, Node::MISSING, Node::MISSING, settings.key)],
        "kms" => {
            let kind = if settings.get("apiVersion").is("v2") { "kms v2" } else { "kms v1" };
            vec![provider(kind, settings.get("name"), Node::MISSING, settings.key)]
        }
        _ => settings
            .get("keys")
            .items()
            .iter()
            .map(|key| provider(kind, key.get("name"), key.get("secret"), key.key))
            .collect(),
    }
}
