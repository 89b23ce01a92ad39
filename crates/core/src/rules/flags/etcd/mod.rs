//! What etcd checks once it has parsed its flags.

mod bootstrap;
mod experimental;
mod logging;
mod tls;
mod tuning;
pub mod urls;

use super::context::RuleContext;
use crate::diagnostic::{Code, UncheckedKind};
use crate::model::{CommandLine, FlagUse};

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let Some(release) = line.program.etcd else { return };
    if let Some(file) = line.set("config-file") {
        return config_file(context, file);
    }
    if line.invocation.etcd_environment.is_some_and(|environment| environment.names_config_file) {
        return;
    }
    let Some(minor) = release.minor() else {
        if let Some(first) = context.written().next() {
            let what = "etcd's flags, as kubeargs has no data for this release of etcd";
            context.problems.not_checked(UncheckedKind::Release, first.arg.name_span, what);
        }
        return;
    };
    if minor == 6 {
        experimental::check(context);
    }
    urls::check(context, minor);
    tls::check(context);
    bootstrap::check(context);
    logging::check(context, minor);
    tuning::check(context, minor);
}

fn config_file(context: &mut RuleContext, file: &FlagUse) {
    if file.arg.is_reportable && context.line.uses.iter().any(|other| other.name != file.name) {
        let message = "with `--config-file`, etcd ignores all its other flags".to_owned();
        context
            .report(Code::IgnoredField, file, message)
            .help("make sure that the file has every setting, the URLs and certificates included");
    }
}

/// The use of a list flag that takes effect, and its items, unless a placeholder hides any. A later use replaces
/// an earlier one.
fn list<'a>(line: &'a CommandLine<'a>, flag: &str) -> Option<(&'a FlagUse<'a>, Vec<&'a str>)> {
    let one = line.last(flag).filter(|one| one.is_known)?;
    Some((one, one.value.split(',').collect()))
}
