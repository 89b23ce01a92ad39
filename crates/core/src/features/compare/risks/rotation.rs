//! Checks whether a key rotation step is safe. The API server reloads successfully after each of these mistakes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::base::Gather;
use crate::diagnostic::Severity::{self, Error, Warning};
use crate::diagnostic::wording::{list, quote};
use crate::features::compare::Risk;
use crate::model::{Chain, Encryption, Provider};
use crate::syntax::placeholder;

/// Each lookup scans every resource, and a hand-written file has far fewer than this.
const MAX_RESOURCES: usize = 2000;

fn id(provider: &Provider) -> (&str, Option<&str>) {
    (&provider.kind, provider.name.as_deref())
}

/// Whether two keys are known to have different secrets.
fn differs(one: &Provider, other: &Provider) -> bool {
    one.fingerprint.zip(other.fingerprint).is_some_and(|(one, other)| one != other)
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

pub fn risks(old: &Encryption, new: &Encryption) -> Vec<Risk> {
    if !old.loads || !new.loads {
        let message = format!(
            "the keys were not compared, because kube-apiserver rejects the {} file",
            if old.loads { "new" } else { "old" }
        );
        return vec![Risk { severity: Error, message }];
    }
    let resources: BTreeSet<&str> =
        old.chains.iter().chain(&new.chains).map(|chain| &*chain.resource).gather();
    let mut found: BTreeMap<(std::cmp::Reverse<Severity>, String), Vec<String>> = BTreeMap::new();
    for resource in resources.iter().take(MAX_RESOURCES) {
        for (severity, message) in of_resource(&old.chain_for(resource), &new.chain_for(resource)) {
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

fn of_resource(old: &Chain, new: &Chain) -> Vec<(Severity, String)> {
    let hidden = |chain: &Chain| -> BTreeSet<String> {
        chain.providers.iter().map(Provider::to_string).filter(|name| placeholder::is_in(name)).gather()
    };
    if new.rule.is_none() && !old.writes_plain {
        let message = "no longer covered by the encryption config, so the objects that are already encrypted can't be read; \
            keep the keys after `identity` until every object is rewritten";
        return vec![(Error, message.to_owned())];
    }
    let risks = of_chain(old, new);
    if !risks.is_empty() && !old.providers.is_empty() && hidden(old) != hidden(new) {
        let message =
            "it is not known whether the keys stay the same, because a variable hides a provider or its name";
        return vec![(Warning, message.to_owned())];
    }
    risks
}

/// Checks the keys that have the name of an old one. The stored data names its key, and each match is tried in turn.
fn of_namesakes(key: &Provider, namesakes: &[&Provider], is_first: bool) -> Option<(Severity, String)> {
    let shown = quote(&key.to_string());
    let is_same =
        |other: &&Provider| (key.fingerprint, key.reference) == (other.fingerprint, other.reference);
    let first = namesakes.first()?;
    // Only `aescbc` can take a wrong key for the right one, because it has no authentication.
    let goes_on = !is_first || matches!(&*key.kind, "aesgcm" | "secretbox");
    Some(if is_same(first) || goes_on && namesakes.iter().any(is_same) {
        return None;
    } else if namesakes.iter().all(|other| differs(key, other)) {
        (
            Error,
            format!(
                "{shown} has the same name but a different secret, so data encrypted with it can't be read"
            ),
        )
    } else if differs(key, first) {
        (
            Error,
            format!(
                "another secret comes first under the name of {shown}, so API servers will try the wrong key on stored data; give the new key its own name"
            ),
        )
    } else if key.kind.starts_with("kms") {
        (
            Warning,
            format!(
                "{shown} gets another endpoint; data encrypted with it can be read only if that plugin has the same keys"
            ),
        )
    } else {
        (
            Warning,
            format!(
                "it is not known whether {shown} keeps its secret, because a variable hides it; if not, data encrypted with it can't be read"
            ),
        )
    })
}

fn of_chain(old: &Chain, new: &Chain) -> Vec<(Severity, String)> {
    let keys = |chain: &'_ Chain| {
        chain.providers.iter().filter(|one| one.kind != "identity").cloned().collect::<Vec<_>>()
    };
    let (old_keys, new_keys, mut risks) = (keys(old), keys(new), Vec::new());
    let mut by_name: HashMap<_, Vec<&Provider>> = HashMap::new();
    new_keys.iter().for_each(|key| by_name.entry(id(key)).or_default().push(key));
    let old_names: HashSet<_> = old_keys.iter().map(id).collect();
    let added = new_keys.iter().filter(|key| !old_names.contains(&id(key)));
    let by_bytes: HashMap<u64, &Provider> = added.filter_map(|key| Some((key.fingerprint?, key))).collect();
    let mut names = HashSet::new();
    for (index, key) in old_keys.iter().enumerate() {
        let (shown, is_writer) = (quote(&key.to_string()), index == 0 && !old.writes_plain);
        risks.extend(match (by_name.get(&id(key)), key.fingerprint.and_then(|bytes| by_bytes.get(&bytes))) {
            (Some(namesakes), _) => of_namesakes(key, namesakes, names.insert(id(key))),
            (None, Some(same_secret)) => Some((Error, format!("{shown} is renamed to {}; the name is part of the stored data, so data encrypted with it can't be read", quote(&same_secret.to_string())))),
            (None, None) if is_writer => Some((Error, format!("{shown} is removed while it is still the write key, so data encrypted with it can't be read"))),
            (None, None) => Some((Warning, format!("{shown} is removed, which is safe only if every object has been rewritten with another key"))),
        });
    }
    // A new secret under an old name is a new key too, unless that is already reported.
    let is_new = |writer: &&Provider| {
        let mut namesakes = old_keys.iter().filter(|key| id(key) == id(writer));
        !old_names.contains(&id(writer))
            || risks.iter().all(|(severity, _)| *severity != Error)
                && namesakes.all(|key| differs(key, writer))
    };
    if let Some(writer) = new_keys.first().filter(|_| !new.writes_plain).filter(is_new) {
        let message = "becomes the write key before every API server has it; with several servers, first add it after the current writer and roll that out";
        // Turning encryption on in one step is the usual way, and is safe with one server.
        let severity = if old_keys.is_empty() { Warning } else { Error };
        risks.push((severity, format!("{} {message}", quote(&writer.to_string()))));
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
