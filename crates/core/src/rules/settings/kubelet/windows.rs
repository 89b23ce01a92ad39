//! Tells from its settings that a kubelet runs on Windows.

use crate::base::NodeRole;
use crate::model::CommandLine;
use crate::model::node_identity::is_windows_path;
use crate::rules::settings::Settings;

const PATHS: [&str; 9] = [
    "authentication.x509.clientCAFile",
    "containerRuntimeEndpoint",
    "imageServiceEndpoint",
    "podLogsDir",
    "resolvConf",
    "staticPodPath",
    "tlsCertFile",
    "tlsPrivateKeyFile",
    "volumePluginDir",
];

pub fn is_certain(settings: &Settings) -> bool {
    let readers = settings.readers;
    PATHS.iter().any(|path| settings.file.node.at(path).text().is_some_and(is_windows_path))
        || settings.line.is_some_and(is_windows_line)
        || !readers.is_empty() && readers.iter().all(is_windows_line)
}

fn is_windows_line(line: &CommandLine) -> bool {
    line.invocation.node == NodeRole::WindowsWorker || line.uses.iter().any(|one| is_windows_path(one.value))
}
