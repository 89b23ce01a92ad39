//! Works out which providers encrypt and decrypt each resource.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::plaintext;
use super::providers::KINDS;
use crate::base::go::text::decode_base64;
use crate::base::{Cost, Sources, Span};
use crate::model::{Chain, Context, Document, Encryption, Provider, split_resource};
use crate::syntax::Node;

pub fn describe(context: &mut Context, document: &Document, loads: bool) -> Option<Encryption> {
    let (mut chains, mut places) = (Vec::<Chain>::new(), HashMap::new());
    for entry in document.root.get("resources").items() {
        let items = entry.get("providers").items().iter();
        let providers: Vec<(Span, Provider)> =
            items.flat_map(|item| providers_of(item, &context.sources)).collect();
        let mut written_plain = Vec::new();
        for (item, name) in
            entry.get("resources").items().iter().filter_map(|item| Some((item, item.text()?)))
        {
            if !context.problems.try_spend(Cost::ChainLinks, providers.len() + 1, entry.key) {
                return None;
            }
            let index = *places.entry(split_resource(name)).or_insert_with(|| {
                let location = Some(context.sources.locate(item.span));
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
        plaintext::report(&written_plain, &providers, &mut context.problems);
    }
    let mut encryption = Encryption { location: context.sources.locate(document.place()), loads, chains };
    if !places.contains_key(&("secrets", "")) {
        encryption.chains.insert(0, encryption.chain_for("secrets"));
    }
    Some(encryption)
}

fn providers_of(item: &Node, sources: &Sources) -> Vec<(Span, Provider)> {
    let provider = |kind: &str, name: &Node, material: &Node, place: Span| {
        let fingerprint = material.set_text().map(|text| {
            let mut hasher = DefaultHasher::new();
            decode_base64(text).unwrap_or_else(|| text.into()).hash(&mut hasher);
            hasher.finish()
        });
        let is_hidden = material.is_unknown() || kind.starts_with("kms");
        (
            place,
            Provider {
                kind: kind.to_owned(),
                name: name.text().map(str::to_owned),
                location: sources.locate(place),
                fingerprint: fingerprint.filter(|_| !is_hidden),
                reference: fingerprint.filter(|_| is_hidden),
            },
        )
    };
    let without_key = |kind: &str, place| vec![provider(kind, Node::MISSING, Node::MISSING, place)];
    // A placeholder or a faulty item keeps its place in the chain, so that the next one doesn't seem to be first.
    let Some((kind, settings)) =
        KINDS.iter().map(|kind| (*kind, item.get(kind))).find(|(_, settings)| !settings.is_null())
    else {
        return without_key(item.text().unwrap_or("unknown"), item.span);
    };
    match (kind, settings.get("keys").items()) {
        ("kms", _) => {
            let kind = if settings.get("apiVersion").is("v2") { "kms v2" } else { "kms v1" };
            vec![provider(kind, settings.get("name"), settings.get("endpoint"), settings.key)]
        }
        ("identity", _) | (_, []) => without_key(kind, settings.key),
        (_, keys) => {
            keys.iter().map(|key| provider(kind, key.get("name"), key.get("secret"), key.key)).collect()
        }
    }
}
