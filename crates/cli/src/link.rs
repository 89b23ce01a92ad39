//! `kubeargs link`.

use std::path::PathBuf;

use kubeargs_core::{Snapshot, Source};

use crate::args::LinkArgs;
use crate::error::Result;
use crate::{Status, input, output};

pub fn run(args: &LinkArgs) -> Result<Status> {
    let mut snapshot = Snapshot::default();
    snapshot.other_files = read(&args.paths)?;
    let first = snapshot.other_files.remove(0);
    snapshot.text = first.text().to_owned();
    // A link to one file stays as earlier releases made it.
    if !snapshot.other_files.is_empty() {
        snapshot.name = first.name().to_owned();
    }
    snapshot.options = args.analysis.options();
    if !args.keep_secrets {
        let replaced;
        (snapshot, replaced) = snapshot.without_secrets();
        for secret in replaced {
            output::print_note(&format!("left out of {}: {}", secret.place, secret.what));
        }
    }
    let base = args.base_url.split('#').next().unwrap_or_default();
    let link = format!("{base}#{}", snapshot.to_fragment()?);
    Snapshot::length_warning(link.len()).iter().for_each(|warning| output::print_note(warning));
    output::print(&format!("{}\n", output::escape_controls(&link)))?;
    Ok(Status::Clean)
}

/// Folders can have private names, so a link has only each file's own. Equal names get a number in front.
fn read(paths: &[PathBuf]) -> Result<Vec<Source>> {
    let mut files: Vec<Source> = Vec::new();
    for (path, number) in paths.iter().zip(1..) {
        let own = path.file_name().filter(|_| !input::is_stdin(path));
        let mut name = own.map_or("stdin".into(), |name| name.to_string_lossy().into_owned());
        if files.iter().any(|file| file.name() == name) {
            name = format!("{number}/{name}");
        }
        files.push(Source::new(name, input::read(path)?.text().trim_start_matches('\u{feff}')));
    }
    Ok(files)
}
