//! `kubeargs fix`.

use std::collections::HashSet;

use kubeargs_core::{FixSummary, Options, fix_all};

use super::{Edited, Original, emit, open};
use crate::Status;
use crate::args::FixArgs;
use crate::error::{Error, Result};

pub fn fix(args: &FixArgs) -> Result<Status> {
    if args.paths.len() > 1 && !args.output.write && !args.output.diff {
        return Err(Error::SeveralToPrint);
    }
    let options = args.analysis.options();
    let (mut results, mut seen) = (Vec::new(), HashSet::new());
    for path in &args.paths {
        // A glob can name one file twice, through a symlink.
        if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            results.push(fix_file(open(path, &args.output)?, args, &options));
        }
    }
    emit(&results, &args.output, ", and pass its folder to `kubeadm upgrade --patches`", &options)
}

fn fix_file<'a>(original: Original<'a>, args: &FixArgs, options: &Options) -> Edited<'a> {
    let fixed = fix_all(&original.source, options, args.is_unsafe);
    let headline = |fix: &FixSummary| format!("{} on line {}: {}", fix.code, fix.location.line, fix.title);
    let mut notes = Vec::new();
    for fix in &fixed.applied {
        notes.push(format!("fixed {}", headline(fix)));
        notes.extend(fix.notes.iter().map(|note| format!("  note: {note}")));
    }
    let reason = "it can change how the cluster runs, so it needs --unsafe";
    notes.extend(fixed.withheld.iter().map(|fix| format!("did not fix {} ({reason})", headline(fix))));
    if !fixed.is_finished {
        notes.push("stopped at the limit on work; run `kubeargs fix` on the result to go on".to_owned());
    }
    Edited { original, text: fixed.text, files: fixed.files, notes }
}
