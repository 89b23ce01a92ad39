//! `kubeargs fix`.

use std::collections::HashSet;

use kubeargs_core::{Fix, Options, Source, fixes, next_fix};

use super::{Edited, Original, emit, open};
use crate::Status;
use crate::args::FixArgs;
use crate::error::{Error, Result};

const MAX_FIXES: usize = 2000;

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
    let (mut source, mut files, mut notes) = (original.source.clone(), Vec::new(), Vec::new());
    let is_allowed = |fix: &Fix| fix.is_safe || args.is_unsafe;
    for _ in 0..MAX_FIXES {
        let Some(fix) = next_fix(&source, options, is_allowed) else { break };
        let Some(text) = fix.apply(source.text()) else { break };
        notes.push(format!("fixed {} on line {}: {}", fix.code, fix.location.line, fix.title));
        source = Source::new(source.name(), text);
        files.extend(fix.file);
    }
    for fix in fixes(&source, options) {
        let reason = if is_allowed(&fix) {
            "run `kubeargs fix` again to apply it"
        } else {
            "it changes how the cluster runs, so it needs --unsafe"
        };
        notes.push(format!(
            "did not fix {} on line {}: {} ({reason})",
            fix.code, fix.location.line, fix.title
        ));
    }
    Edited { original, text: source.text().to_owned(), files, notes }
}
