//! `kubeargs watch`: checks a file after each change, and keeps the last valid result, as a reloading API server does.

use std::io;
use std::thread::sleep;
use std::time::Duration;

use kubeargs_core::{Report, Severity, Source};

use crate::args::WatchArgs;
use crate::output::{self, BOLD, RED};
use crate::{Status, input};

/// The content is polled, as the API server polls it. That sees a save by rename, a swapped symlink
/// and a network drive alike, which change notifications do not.
const PAUSE: Duration = Duration::from_millis(100);

pub fn run(args: &WatchArgs) -> io::Result<Status> {
    if input::is_stdin(&args.path) {
        return Err(io::Error::other("only a file can be watched"));
    }
    let look = || input::read(&args.path).map_err(|error| error.to_string());
    let mut seen = Ok(input::read(&args.path)?);
    let (mut shown, mut last_valid) = (None, None);
    loop {
        sleep(PAUSE);
        // A save takes several steps, so wait until two looks agree.
        let earlier = std::mem::replace(&mut seen, look());
        if earlier != seen || shown.as_ref() == Some(&seen) {
            continue;
        }
        let text = match &seen {
            Ok(source) => verdict(args, source, &mut last_valid),
            Err(error) => format!("{RED}{}{RED:#}; waiting for it\n", output::visible(error)),
        };
        if !output::print_to_reader(&format!(
            "{BOLD}== {}{BOLD:#}\n{text}\n",
            output::visible(&args.path.to_string_lossy())
        ))? {
            return Ok(Status::Clean);
        }
        shown = Some(seen.clone());
    }
}

fn verdict(args: &WatchArgs, source: &Source, last_valid: &mut Option<Report>) -> String {
    let sources = std::slice::from_ref(source);
    let report = args.analysis.analyze(sources);
    // A lenient release loads a file with a typo, and that is what the user must see.
    let is_loaded = report.commands.is_empty()
        && !report.encryption.is_empty()
        && report.encryption.iter().all(|one| one.loads);
    if is_loaded || report.count(Severity::Error) == 0 {
        let text = output::text(&report, sources) + &output::summary(&report);
        *last_valid = Some(report);
        return text;
    }
    let kept = last_valid.as_ref().map(|valid| {
        let outlook = match valid.encryption.is_empty() {
            true => "This edit is not valid.",
            false => "This edit is refused. With automatic reload a running API server keeps the config above, and a restart would fail.",
        };
        format!("{BOLD}Last valid result:{BOLD:#}\n{}{RED}{outlook}{RED:#}\n\n", output::results(valid))
    });
    kept.unwrap_or_default() + &output::problems(&report, sources) + &output::summary(&report)
}
