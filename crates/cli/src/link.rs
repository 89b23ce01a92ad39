//! `kubeargs link`.

use kubeargs_core::Snapshot;

use crate::args::LinkArgs;
use crate::error::Result;
use crate::{Status, input, output};

pub fn run(args: &LinkArgs) -> Result<Status> {
    let mut snapshot = Snapshot::default();
    snapshot.text = input::read(&args.path)?.text().trim_start_matches('\u{feff}').to_owned();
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
