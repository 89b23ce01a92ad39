//! Flags that kube-proxy and the scheduler ignore when they have a configuration file.

use super::Settings;
use crate::diagnostic::Code;

/// `ignored` lists each such flag with the field that takes its place.
pub fn report<'n>(settings: &mut Settings, ignored: impl IntoIterator<Item = (&'n str, &'n str)>) {
    let Some(line) = settings.line else { return };
    let Some(config) = line.set("config") else { return };
    for (flag, path) in ignored {
        for one in line.all(flag).filter(|one| one.arg.is_reportable) {
            let message = format!(
                "`--{flag}` has no effect, because {} takes this setting only from its `--config` file",
                line.program.component
            );
            (settings.problems.add(Code::IgnoredField, one.arg.name_span, message))
                .related(config.arg.name_span, "the file is named here")
                .help(format!("set `{path}` in that file, and remove this flag"));
        }
    }
}
