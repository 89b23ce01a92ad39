//! `kubeargs watch`: checks a file after each change, and keeps the last valid result, as a reloading API server does.

use std::thread::sleep;
use std::time::Duration;

use kubeargs_core::{Report, Severity, Source};

use crate::args::WatchArgs;
use crate::error::{Error, Result};
use crate::output::{self, BOLD, RED};
use crate::{Status, input};

/// Polls the content, as the API server does. Change notifications can miss a save by rename, a swapped
/// symlink or a change on a network drive.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Clone, PartialEq)]
enum Content {
    Readable(Source),
    Unreadable { reason: String },
}

pub fn run(args: &WatchArgs) -> Result<Status> {
    if input::is_stdin(&args.path) {
        return Err(Error::NeedsFile("`kubeargs watch`"));
    }
    let mut current = Content::Readable(input::read(&args.path)?);
    let (mut shown, mut last_valid) = (None, None);
    loop {
        sleep(POLL_INTERVAL);
        let latest = input::read(&args.path)
            .map_or_else(|error| Content::Unreadable { reason: error.to_string() }, Content::Readable);
        let previous = std::mem::replace(&mut current, latest);
        // Saving takes several steps, so wait until two reads agree.
        if previous != current || shown.as_ref() == Some(&current) {
            continue;
        }
        let text = match &current {
            Content::Readable(source) => check(args, source, &mut last_valid),
            Content::Unreadable { reason } => {
                format!("{RED}{}{RED:#}; still watching\n", output::escape_controls(reason))
            }
        };
        let name = input::name_of(&args.path);
        if !output::print_unless_closed(&format!(
            "{BOLD}== {}{BOLD:#}\n{text}\n",
            output::escape_controls(&name)
        ))? {
            return Ok(Status::Clean);
        }
        shown = Some(current.clone());
    }
}

fn check(args: &WatchArgs, source: &Source, last_valid: &mut Option<Report>) -> String {
    let sources = std::slice::from_ref(source);
    let report = args.analysis.analyze(sources);
    let footer = output::unchecked::list(&report.unchecked) + &output::summary(&report);
    // A lenient release loads a file despite a typo, and the user needs to see what it then does.
    let is_loaded = report.commands.is_empty()
        && !report.encryption.is_empty()
        && report.encryption.iter().all(|file| file.loads);
    if is_loaded || report.count(Severity::Error) == 0 {
        let text = output::text(&report, sources) + &footer;
        *last_valid = Some(report);
        return text;
    }
    let previous = last_valid.as_ref().map(|valid| {
        let consequence = match valid.encryption.is_empty() {
            true => "The latest edit is invalid.",
            false => "kube-apiserver rejects the latest edit. With automatic reload, a running server keeps the config above, but a restart would fail.",
        };
        format!("{BOLD}Last valid result:{BOLD:#}\n{}{RED}{consequence}{RED:#}\n\n", output::results(valid))
    });
    previous.unwrap_or_default() + &output::problems(&report, sources) + &footer
}
