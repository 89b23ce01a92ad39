//! An issuer in `extra_args_array`. People expect the array to replace the default, but it only appends.

use std::collections::HashSet;

use indoc::indoc;

use crate::base::Component;
use crate::base::go::net::Url;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems, Remedy};
use crate::model::{CommandLine, Invocation, Origin};
use crate::syntax::placeholder;

pub fn check(invocation: &Invocation, problems: &mut Problems) {
    if invocation.program.component != Component::ApiServer {
        return;
    }
    let line = CommandLine::parse(invocation);
    let mut issuers = line.all("service-account-issuer");
    let (Some(signer), Some(written)) = (issuers.next(), issuers.next()) else { return };
    if signer.arg.origin == Origin::Default
        && written.arg.origin == Origin::Written
        && signer.value != written.value
    {
        // With an issuer that is invalid or repeated, kube-apiserver does not start, so nothing signs.
        let is_issuer = |text: &str| {
            !text.is_empty()
                && (!text.contains(':') || placeholder::is_in(text) || Url::parse(text).is_some())
        };
        let mut seen = HashSet::new();
        let starts =
            line.all("service-account-issuer").all(|one| is_issuer(one.value) && seen.insert(one.value));
        let message = format!(
            "this issuer will not sign tokens: the default {} comes first{}",
            quote(signer.value),
            if starts { ", so it still signs them" } else { "" }
        );
        problems
            .add(Code::DefaultKept, written.arg.name_span, message)
            .cause(written.value_span)
            .help("to sign with it, put it in `extra_args` and move the old issuer to the array")
            .remedy(Remedy::KeepAll(written.arg.name_span));
    }
}

pub const EXPLANATION: Explanation = Explanation {
    text: "RKE's `extra_args_array` only appends. An issuer given there comes after the default `rke`, \
        which still signs tokens.",
    bad: indoc! {"
        nodes: [{address: 192.0.2.10, user: rke, role: [controlplane, etcd, worker]}]
        services:
          kube-api:
            extra_args_array: {service-account-issuer: [https://new.example]}
    "},
    good: indoc! {"
        nodes: [{address: 192.0.2.10, user: rke, role: [controlplane, etcd, worker]}]
        services:
          kube-api:
            extra_args: {service-account-issuer: https://new.example}
            extra_args_array: {service-account-issuer: [rke]}
    "},
};
