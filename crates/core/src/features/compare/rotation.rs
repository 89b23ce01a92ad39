//! Checks whether a key rotation step is safe. The API server reloads successfully after each of these mistakes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Risk;
use crate::diagnostic::Severity::{self, Error, Warning};
use crate::diagnostic::wording::{list, quote};
use crate::model::{Chain, Encryption, Provider};

/// Each lookup scans every resource, and a hand-written file has far fewer than this.
const MAX_RESOURCES: usize = 2000;

fn id(provider: &Provider) -> (&str, Option<&str>) {
    (&provider.kind, provider.name.as_deref())
}

pub fn same_encryption(before: &[Encryption], after: &[Encryption]) -> bool {
    let outline = |files: &[Encryption]| {
        let chains = files.iter().flat_map(|file| &file.chains);
        chains
            .map(|chain| {
                (chain.resource.clone(), chain.providers.iter().map(Provider::to_string).collect::<Vec<_>>())
            })
            .collect::<Vec<_>>()
    };
    outline(before) == outline(after)
}

pub fn risks(before: &[Encryption], after: &[Encryption]) -> Vec<Risk> {
    let (Some(old), Some(new)) = (before.first(), after.first()) else {
        let message = "the new config turns encryption off, so data that is already encrypted can't be read";
        return before
            .first()
            .filter(|old| old.chains.iter().any(|chain| !chain.writes_plain))
            .map(|_| Risk { severity: Warning, message: message.to_owned() })
            .into_iter()
            .collect();
    };
    if !old.loads || !new.loads {
        let message = format!(
            "the keys were not compared, because kube-apiserver rejects the {} file",
            if old.loads { "new" } else { "old" }
        );
        return vec![Risk { severity: Error, message }];
    }
    let resources: BTreeSet<&str> =
        BTreeSet::from_iter(old.chains.iter().chain(&new.chains).map(|chain| &*chain.resource));
    let mut found: BTreeMap<(std::cmp::Reverse<Severity>, String), Vec<String>> = BTreeMap::new();
    for resource in resources.iter().take(MAX_RESOURCES) {
        for (severity, message) in of_chain(&old.chain_for(resource), &new.chain_for(resource)) {
            found.entry((std::cmp::Reverse(severity), message)).or_default().push(quote(resource));
        }
    }
    let unseen = (resources.len() > MAX_RESOURCES).then(|| Risk {
        severity: Error,
        message: format!("only the first {MAX_RESOURCES} resources were compared"),
    });
    let risk = |((severity, message), names): ((std::cmp::Reverse<Severity>, String), Vec<String>)| Risk {
        severity: severity.0,
        message: format!("{}: {message}", list(names, "and")),
    };
    found.into_iter().map(risk).chain(unseen).collect()
}

fn of_chain(old: &Chain, new: &Chain) -> Vec<(Severity, String)> {
    let keys = |chain: &'_ Chain| {
        chain.providers.iter().filter(|one| one.kind != "identity").cloned().collect::<Vec<_>>()
    };
    let (old_keys, new_keys, mut risks) = (keys(old), keys(new), Vec::new());
    let mut by_name: HashMap<_, Vec<&Provider>> = HashMap::new();
    new_keys.iter().for_each(|key| by_name.entry(id(key)).or_default().push(key));
    let by_bytes: HashMap<u64, &Provider> =
        new_keys.iter().filter_map(|key| Some((key.fingerprint?, key))).collect();
    let may_match = |one: &Provider, other: &Provider| {
        one.fingerprint.zip(other.fingerprint).is_none_or(|(one, other)| one == other)
    };
    for (index, key) in old_keys.iter().enumerate() {
        let (shown, is_writer) = (quote(&key.to_string()), index == 0 && !old.writes_plain);
        risks.extend(match (by_name.get(&id(key)), key.fingerprint.and_then(|bytes| by_bytes.get(&bytes))) {
            (Some(same_name), _) if same_name.iter().any(|other| may_match(key, other)) => None,
            (Some(_), _) => Some((Error, format!("{shown} has the same name but a different secret, so data encrypted with it can't be read"))),
            (None, Some(same_secret)) => Some((Error, format!("{shown} is renamed to {}; the name is part of the stored data, so data encrypted with it can't be read", quote(&same_secret.to_string())))),
            (None, None) if is_writer => Some((Error, format!("{shown} is removed while it is still the write key, so data encrypted with it can't be read"))),
            (None, None) => Some((Warning, format!("{shown} is removed, which is safe only if every object has been rewritten with another key"))),
        });
    }
    if let Some(writer) = new_keys
        .first()
        .filter(|writer| !new.writes_plain && !old_keys.iter().any(|key| id(key) == id(writer)))
    {
        let message = "becomes the write key before every API server has it; with several servers, first add it after the current write key and roll that out";
        risks.push((Error, format!("{} {message}", quote(&writer.to_string()))));
    }
    if old.reads_plain && !new.reads_plain {
        risks.push(match old.writes_plain {
            true => (Error, "unencrypted data can no longer be read, and nothing has been encrypted yet; keep `identity` last".to_owned()),
            false => (Warning, "`identity` is removed, which is safe only if every object has been rewritten since encryption was turned on".to_owned()),
        });
    }
    if new.writes_plain && !old.writes_plain {
        risks.push(match old.reads_plain {
            true => (Warning, "new writes will be stored in plain text".to_owned()),
            false => (
                Error,
                "new writes will be stored in plain text, which a server with the old file can't read"
                    .to_owned(),
            ),
        });
    }
    risks
}
