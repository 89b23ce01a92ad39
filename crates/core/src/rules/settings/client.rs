//! The client with which each component calls the API server.

use super::Settings;
use crate::diagnostic::Code;
use crate::diagnostic::wording::quote;
use crate::rules::client_connection::{can_encode, is_usable_burst};

/// The paths of the fields in `clientConnection`.
pub const CONNECTION: [&str; 3] =
    ["clientConnection.qps", "clientConnection.burst", "clientConnection.contentType"];

pub fn check(settings: &mut Settings, paths: [&str; 3]) {
    let [rate, burst, content_type] = paths.map(|path| settings.get(path));
    let needs_burst = rate.number().is_some_and(|rate| !is_usable_burst(rate, 0));
    settings.at_least(&burst, needs_burst.into());
    if let Some(text) = content_type.text().filter(|text| !can_encode(text)) {
        let message = format!(
            "{} can't encode requests as {}, so it can't write anything to the API server",
            settings.subject(),
            quote(text)
        );
        let help = "use `application/vnd.kubernetes.protobuf` or `application/json`";
        settings.warn(Code::SuspiciousValue, &content_type, &message, help);
    }
}
