//! Whether users keep their access and their names, whether flags or a file configure the JWT issuers.

use std::collections::HashMap;

use super::state::{File, State, dropped};
use super::transition::{Transition, quoted, risk_of};
use crate::base::go;
use crate::diagnostic::Severity::{Error, Warning};
use crate::diagnostic::wording::quote;
use crate::features::compare::Risk;
use crate::model::ServerFile;
use crate::rules::files::kinds::AUTHENTICATION;
use crate::syntax::Node;

pub const FLAG: &str = "authentication-config";

struct Issuer<'a> {
    url: &'a str,
    audiences: Vec<&'a str>,
    username: Mapping<'a>,
    groups: Mapping<'a>,
    /// Each is `claim=value` or an expression.
    conditions: Vec<String>,
}

/// Where a name comes from.
#[derive(PartialEq)]
enum Mapping<'a> {
    None,
    Claim { claim: &'a str, prefix: String },
    Expression(String),
}

impl<'a> Mapping<'a> {
    fn new(claim: &'a str, prefix: &str) -> Self {
        if claim.is_empty() { Self::None } else { Self::Claim { claim, prefix: prefix.to_owned() } }
    }

    fn of(field: &'a Node) -> Self {
        let Some(expression) = field.get("expression").set_text() else {
            return Self::new(field.get("claim").text_or(""), field.get("prefix").text_or(""));
        };
        Self::of_simple(expression).unwrap_or_else(|| Self::Expression(without_layout(expression)))
    }

    /// Reads `claims.name` and `'prefix' + claims.name`.
    fn of_simple(expression: &'a str) -> Option<Self> {
        let (prefix, claim) = expression.split_once('+').unwrap_or(("''", expression));
        let prefix =
            ['"', '\''].into_iter().find_map(|mark| prefix.trim().strip_prefix(mark)?.strip_suffix(mark))?;
        let claim = claim.trim().strip_prefix("claims.")?;
        let is_plain = claim.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_plain && !prefix.contains(['\\', '"', '\''])).then(|| Self::new(claim, prefix))
    }
}

fn without_layout(expression: &str) -> String {
    expression.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn issuers_in(file: &ServerFile) -> Vec<Issuer<'_>> {
    fn issuer(item: &Node) -> Issuer<'_> {
        let condition = |rule: &Node| match rule.get("expression").set_text() {
            Some(expression) => without_layout(expression),
            None => format!("{}={}", rule.get("claim").text_or(""), rule.get("requiredValue").text_or("")),
        };
        let rules = ["claimValidationRules", "userValidationRules"].map(|name| item.get(name).items());
        let audiences = item.at("issuer.audiences");
        Issuer {
            url: item.at("issuer.url").or(item).text_or(""),
            audiences: audiences.items().iter().filter_map(Node::text).chain(audiences.text()).collect(),
            username: Mapping::of(item.at("claimMappings.username")),
            groups: Mapping::of(item.at("claimMappings.groups")),
            conditions: rules.into_iter().flatten().map(condition).collect(),
        }
    }
    let list = file.root.get("jwt");
    list.items().iter().chain(list.is_unknown().then_some(list)).map(issuer).collect()
}

fn issuer_of_flags<'a>(state: &State<'a>) -> Option<Issuer<'a>> {
    let url = state.line.set("oidc-issuer-url")?.value;
    let claim = state.value("oidc-username-claim");
    let prefix = match state.value("oidc-username-prefix") {
        "" if claim != "email" => format!("{url}#"),
        "-" => String::new(),
        prefix => prefix.to_owned(),
    };
    let required = state.line.all("oidc-required-claim").flat_map(|one| one.pairs());
    Some(Issuer {
        url,
        audiences: vec![state.value("oidc-client-id")],
        username: Mapping::new(claim, &prefix),
        groups: Mapping::new(state.value("oidc-groups-claim"), state.value("oidc-groups-prefix")),
        conditions: required.map(|(claim, value)| format!("{claim}={}", value.unwrap_or_default())).collect(),
    })
}

pub fn of_files(old: &ServerFile, new: &ServerFile) -> Vec<Risk> {
    let mut risks = of_issuers(&issuers_in(old), &issuers_in(new));
    risks.extend(of_anonymous(anonymous_paths(&old.root, true), anonymous_paths(&new.root, true)));
    risks
}

pub fn check(change: &mut Transition) {
    let [old, new] = [&change.old, &change.new].map(|state| {
        let allows_anonymous = go::boolean(state.value("anonymous-auth")) != Some(false);
        match state.file(FLAG, &AUTHENTICATION) {
            File::None => Some((
                Vec::from_iter(issuer_of_flags(state)),
                anonymous_paths(Node::MISSING, allows_anonymous),
            )),
            File::Seen(file) => Some((issuers_in(file), anonymous_paths(&file.root, allows_anonymous))),
            File::Unseen => None,
        }
    });
    match (old, new) {
        (Some(old), Some(new)) => {
            let flags: &[&str] = if change.new.line.shows_all_args { &[] } else { &["oidc-issuer-url", "anonymous-auth"] };
            for risk in of_issuers(&old.0, &new.0).into_iter().chain(of_anonymous(old.1, new.1)) {
                change.report(flags, risk.severity, risk.message);
            }
        }
        (Some((issuers, _)), None) if issuers.is_empty() => {}
        _ if change.new.has_same_file(&change.old, FLAG) => {}
        _ => change.report_flag(FLAG, Warning, "it is not known whether users keep their access and their names, because an input lacks the file"),
    }
}

fn of_issuers(old: &[Issuer], new: &[Issuer]) -> Vec<Risk> {
    let by_url: HashMap<&str, &Issuer> = new.iter().map(|issuer| (issuer.url, issuer)).collect();
    let old_urls: Vec<&str> = old.iter().map(|issuer| issuer.url).collect();
    let new_urls: Vec<&str> = new.iter().map(|issuer| issuer.url).collect();
    let (gone, added) = (dropped(&old_urls, &new_urls), dropped(&new_urls, &old_urls));
    let mut risks = Vec::new();
    if !gone.is_empty() {
        let message =
            format!("tokens from {} are no longer accepted, so those users lose access", quoted(&gone));
        // Only a new issuer can be an old one under another spelling.
        let values = if added.is_empty() { added } else { [gone, added].concat() };
        risks.push(risk_of(&values, Error, message));
    }
    for old in old {
        risks.extend(by_url.get(old.url).into_iter().flat_map(|new| of_issuer(old, new)));
    }
    risks
}

fn of_issuer(old: &Issuer, new: &Issuer) -> Vec<Risk> {
    let (url, mut risks) = (quote(old.url), Vec::new());
    let gone = dropped(&old.audiences, &new.audiences);
    if !gone.is_empty() {
        let severity = if gone.len() == old.audiences.len() { Error } else { Warning };
        let message = format!("tokens from {url} for the client {} are no longer accepted", quoted(&gone));
        risks.push(risk_of(&[&gone[..], &new.audiences].concat(), severity, message));
    }
    for (what, old, new) in
        [("user names", &old.username, &new.username), ("groups", &old.groups, &new.groups)]
    {
        let message =
            |verb| format!("the {what} from {url} {verb}, so role bindings for the old ones stop matching");
        risks.push(match (old, new) {
            _ if old == new => continue,
            (Mapping::None, _) => continue,
            (_, Mapping::None) => Risk::new(Error, message("are no longer read")),
            (Mapping::Claim { claim, prefix }, Mapping::Claim { claim: other, prefix: other_prefix }) => {
                // Two claims may have the same value.
                let (severity, verb) = if prefix == other_prefix {
                    (Warning, "come from another claim, and may change")
                } else {
                    (Error, "get another prefix")
                };
                risk_of(&[claim, prefix, other, other_prefix], severity, message(verb))
            }
            _ => Risk::new(Warning, message("come from another expression, and may change")),
        });
    }
    let [old, new] =
        [old, new].map(|issuer| issuer.conditions.iter().map(String::as_str).collect::<Vec<_>>());
    let added = dropped(&new, &old);
    if !added.is_empty() {
        risks.push(Risk::new(
            Warning,
            format!("tokens from {url} will be rejected unless they satisfy {}", quoted(&added)),
        ));
    }
    risks
}

/// The paths that need no credentials. `None` stands for all of them.
fn anonymous_paths(config: &Node, by_flag: bool) -> Option<Vec<&str>> {
    let section = config.get("anonymous");
    let is_enabled = if section.is_map() {
        section.get("enabled").boolean() == Some(true) || section.contains_unknown()
    } else {
        by_flag
    };
    let paths: Vec<&str> =
        section.get("conditions").items().iter().filter_map(|one| one.get("path").text()).collect();
    if is_enabled { (!paths.is_empty()).then_some(paths) } else { Some(Vec::new()) }
}

fn of_anonymous(old: Option<Vec<&str>>, new: Option<Vec<&str>>) -> Option<Risk> {
    let new = new?;
    let lost = match old {
        Some(old) => Some(dropped(&old, &new)).filter(|gone| !gone.is_empty()).map(|gone| quoted(&gone))?,
        None if new.is_empty() => "every path".to_owned(),
        None => format!("every path but {}", quoted(&new)),
    };
    let message = format!(
        "anonymous requests will be rejected on {lost}; health checks and `kubeadm join` with a token may rely on them"
    );
    Some(Risk::new(Warning, message))
}
