//! An issuer in `extra_args_array`. People expect the array to replace the default, but it only appends.

use crate::base::Component;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy};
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
            "this issuer is only accepted: the default {} comes first, and goes on signing",
            quote(signer.value)
        );
        problems
            .add(Code::DefaultKept, written.arg.name_span, message)
            .cause(written.value_span)
            .help("to sign with it, put it in `extra_args`, and the old issuer in the array")
            .remedy(Remedy::KeepAll(written.arg.name_span));
    }
}
