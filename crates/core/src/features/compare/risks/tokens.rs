//! A service account token is accepted if its issuer, its key and one of its audiences are.

use super::state::{State, dropped};
use super::transition::{Transition, doubt, quoted};
use crate::diagnostic::Severity::{Error, Warning};
use crate::diagnostic::wording::quote;
use crate::syntax::placeholder;

const ISSUER: &str = "service-account-issuer";
const AUDIENCES: &str = "api-audiences";
const KEYS: &str = "service-account-key-file";
const SIGNING_KEY: &str = "service-account-signing-key-file";

pub fn check(change: &mut Transition) {
    issuers(change);
    audiences(change);
    verifying_keys(change);
    signing_key(change);
}

fn issuers(change: &mut Transition) {
    let (old, new) = change.items(ISSUER);
    let (Some((old_signer, accepted)), Some(signer)) = (old.split_first(), new.first()) else { return };
    if old_signer != signer {
        let (severity, consequence) = match new.contains(old_signer) {
            true => (
                Warning,
                "existing tokens stay valid, but anything that trusts only the old issuer will reject new ones",
            ),
            false => (Error, "every token that was already issued stops working"),
        };
        let message =
            format!("{} will sign tokens instead of {}: {consequence}", quote(signer), quote(old_signer));
        change.report(&[ISSUER], severity, message);
    }
    let gone = dropped(accepted, &new);
    if !gone.is_empty() {
        let message = format!(
            "tokens from {} will be rejected, which is safe only if none is still in use",
            quoted(&gone)
        );
        change.report(&[ISSUER], Warning, message);
    }
}

/// Without the flag, the audiences are the issuers. A token gets all of them, unless it asks for one.
fn audiences(change: &mut Transition) {
    let (old, new) = change.items(AUDIENCES);
    let source = if old.is_empty() || new.is_empty() { ISSUER } else { AUDIENCES };
    let (old, new) = match (old.is_empty(), new.is_empty()) {
        (true, true) => return,
        (true, false) => (change.old.items(ISSUER), new),
        (false, true) => (old, change.new.items(ISSUER)),
        (false, false) => (old, new),
    };
    let gone = dropped(&old, &new);
    let (severity, consequence) = match gone.len() {
        0 => return,
        count if count == old.len() => {
            (Error, "the tokens that Pods already have will be rejected; keep it in `--api-audiences`")
        }
        _ => (Warning, "tokens that were requested only for it will be rejected"),
    };
    let message = format!("{} is no longer an accepted audience, so {consequence}", quoted(&gone));
    let is_hidden = old.iter().any(|audience| placeholder::is_in(audience));
    if is_hidden {
        change.add(doubt(&message));
    } else {
        change.report(&[AUDIENCES, source], severity, message);
    }
}

fn verifying_keys(change: &mut Transition) {
    // Each old key is looked for among all new ones, and a real server has a handful.
    const MAX_KEYS: usize = 50;
    let (old, new) = change.items(KEYS);
    let is_kept =
        |key: &str| new.iter().take(MAX_KEYS).any(|path| change.new.has_all_of(path, &change.old, key));
    let signing_key = change.old.value(SIGNING_KEY);
    // A private key verifies its own tokens too.
    let verifies_signer = |key: &str| old.len() == 1 || is_same_pair(key, signing_key);
    let gone: Vec<&str> = (old.iter().copied().take(MAX_KEYS))
        .filter(|key| !(is_kept(key) || verifies_signer(key) && is_kept(signing_key)))
        .collect();
    let (severity, tokens) = match gone.iter().any(|key| verifies_signer(key)) || gone.len() == old.len() {
        _ if gone.is_empty() => return,
        // An external signer brings its own keys, and a pair that changes folder may have been copied.
        _ if change.new.line.set("service-account-signing-endpoint").is_some() || has_moved_pair(change) => {
            (Warning, "its tokens")
        }
        true => (Error, "the tokens that Pods already have"),
        false => (Warning, "any token that it signed"),
    };
    let message = format!(
        "the key in {} no longer verifies tokens, so {tokens} will be rejected, unless another file of `--{KEYS}` contains it",
        quoted(&gone)
    );
    let is_rewritten_unseen =
        |key: &&str| new.contains(key) && !(change.old.shows(key) && change.new.shows(key));
    if gone.iter().all(is_rewritten_unseen) {
        change.add(doubt(&message));
    } else {
        change.report(&[KEYS], severity, message);
    }
}

fn signing_key(change: &mut Transition) {
    let (old, new) = change.values(SIGNING_KEY);
    if old.is_empty() || new.is_empty() || change.new.has_same_file(&change.old, SIGNING_KEY) {
        return;
    }
    let could_verify = |state: &State| {
        let keys = state.items(KEYS);
        keys.len() > 1 || old != new && keys.iter().any(|key| is_same_pair(key, new))
    };
    if !could_verify(&change.new) {
        change.report_flag(
            SIGNING_KEY,
            Warning,
            "new tokens will be rejected, unless `--service-account-key-file` has the matching public key",
        );
    } else if !could_verify(&change.old) {
        change.report_flag(SIGNING_KEY, Warning, "a server with the old config will reject new tokens; with several servers, first roll out the new public key");
    }
}

/// Whether the signing key and the verifying keys keep their names in another folder.
fn has_moved_pair(change: &Transition) -> bool {
    [KEYS, SIGNING_KEY].into_iter().all(|flag| {
        let (old, new) = change.values(flag);
        old != new && old.rsplit('/').next() == new.rsplit('/').next()
    })
}

/// Whether two paths differ only in their extension, as `sa.pub` and `sa.key` do.
fn is_same_pair(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|path| path.rsplit_once('.').map_or(path, |(stem, _)| stem));
    one == other
}
