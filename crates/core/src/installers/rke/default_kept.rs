//! An issuer in `extra_args_array`. People expect the array to replace the default, but it only appends.

use indoc::indoc;

use crate::base::Component;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Explanation, Problems, Remedy};
use crate::model::{CommandLine, Invocation, Origin};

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
        let message = format!(
            "this issuer will not sign tokens: the default {} comes first, so it still signs them",
            quote(signer.value)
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
