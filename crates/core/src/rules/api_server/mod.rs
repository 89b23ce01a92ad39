//! Combinations of flags that stop kube-apiserver.

mod admission;
mod audit;
mod authentication;
mod authorization;
mod network;
mod requests;
mod storage;

use super::judge::{Judge, will_not_start};
use crate::code::Code;
use crate::report::Component;

pub fn check(judge: &mut Judge) {
    if judge.line.program.component != Component::ApiServer {
        return;
    }
    required(judge);
    authentication::check(judge);
    authorization::check(judge);
    admission::check(judge);
    audit::check(judge);
    network::check(judge);
    requests::check(judge);
    storage::check(judge);
}

fn required(judge: &mut Judge) {
    let line = judge.line;
    let signs_elsewhere = line.set("service-account-signing-endpoint").is_some();
    let keys = ["service-account-key-file", "service-account-signing-key-file"];
    for flag in
        ["etcd-servers", "service-account-issuer"].iter().chain(keys.iter().filter(|_| !signs_elsewhere))
    {
        let reason = format!("`--{flag}` is required");
        if line.last(flag).is_some() && line.all(flag).all(|one| one.value.is_empty()) {
            judge.refuse(&[line.last(flag)], &format!("{reason}, and is empty"));
        } else if line.lacks(flag) && line.last(flag).is_none() && !line.invocation.place.is_none() {
            judge.problems.add(
                Code::InvalidFlagValue,
                line.invocation.place,
                will_not_start(line.program, &reason),
            );
        }
    }
}
