//! Providers and their keys. No message here may quote a `secret`.

use std::collections::HashMap;

use super::kms;
use crate::base::Order;
use crate::base::go::text::decode_base64;
use crate::diagnostic::Remedy;
use crate::diagnostic::wording::one_of;
use crate::rules::files::{FileValidator, Server, text_of};
use crate::syntax::Node;

/// In the order in which the server looks at them.
pub const KINDS: [&str; 5] = ["aesgcm", "aescbc", "secretbox", "kms", "identity"];

pub fn validate(validator: &mut FileValidator, entries: &[Node], server: &Server) {
    let reloads = server
        .line
        .as_ref()
        .is_some_and(|line| line.boolean("encryption-provider-config-automatic-reload") == Some(true));
    let mut kms_names = HashMap::new();
    for entry in entries {
        for item in validator.required(entry, "providers").items() {
            exactly_one(validator, item);
            for kind in &KINDS[..3] {
                keys(validator, item.get(kind).or(Node::MISSING), kind);
            }
            let settings = item.get("kms");
            if settings.is_map() {
                kms::validate(validator, settings, server);
                let (name, is_v2) = (settings.get("name"), settings.get("apiVersion").is("v2"));
                let earlier = text_of(name).and_then(|text| kms_names.insert(text, name.key));
                if let Some(earlier) = earlier
                    && (is_v2 || reloads)
                {
                    validator
                        .reject(name, "an earlier KMS provider has this name")
                        .related(earlier, "first here");
                }
            }
        }
    }
}

fn exactly_one(validator: &mut FileValidator, item: &Node) {
    let mut given: Vec<&Node> =
        KINDS.iter().map(|kind| item.get(kind)).filter(|node| !node.is_null()).collect();
    given.order_by_key(|node| node.key);
    let identity = item.get("identity");
    match given[..] {
        [] if identity.is_written() => {
            let problem = validator
                .reject(identity, "`identity:` without a value is null, so this item has no provider");
            problem.help("write `identity: {}`").remedy(Remedy::Fill(identity.key, "{}"));
        }
        [] if validator.should_report_missing(item) => {
            match KINDS.iter().find(|kind| item.get(kind).is_written()) {
                Some(kind) => _ = validator.reject(item.get(kind), &format!("`{kind}` must not be empty")),
                None => validator.reject_lack(
                    item,
                    &format!("a provider must be one of {}", one_of(KINDS)),
                    |_| true,
                ),
            }
        }
        [first, second, ..] => {
            let problem = validator.reject(second, "one list item contains two providers");
            problem.related(first.key, "the other one").help("start each provider with its own `- `");
        }
        _ => {}
    }
}

fn keys(validator: &mut FileValidator, provider: &Node, kind: &str) {
    let (lengths, wanted): (&[usize], _) =
        if kind == "secretbox" { (&[32], "32") } else { (&[16, 24, 32], "16, 24 or 32") };
    for key in validator.required(provider, "keys").items() {
        validator.required(key, "name");
        let secret = validator.required(key, "secret");
        let reason = match text_of(secret).map(decode_base64) {
            Some(None) => "this `secret` is not standard base64 with padding".to_owned(),
            Some(Some(bytes)) if !lengths.contains(&bytes.len()) => {
                let newline_hint = if bytes.ends_with(b"\n") { ", including a trailing newline" } else { "" };
                format!(
                    "`{kind}` needs a key of {wanted} bytes, but this one has {}{newline_hint}",
                    bytes.len()
                )
            }
            _ => continue,
        };
        validator.reject(secret, &reason).help("generate one with `head -c 32 /dev/urandom | base64`");
    }
}
