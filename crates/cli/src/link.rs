//! `kubeargs link`.

use std::io;

use kubeargs_core::Snapshot;

use crate::args::LinkArgs;
use crate::{Status, input, output};

pub fn run(args: &LinkArgs) -> io::Result<Status> {
    let mut snapshot = Snapshot::default();
    snapshot.text = input::read(&args.path)?.text().trim_start_matches('\u{feff}').to_owned();
    snapshot.options = args.analysis.options();
    if !args.keep_secrets {
        let replaced;
        (snapshot, replaced) = snapshot.without_secrets();
        replaced.iter().for_each(|one| output::remark(&format!("replaced on {}: {}", one.place, one.what)));
    }
    let base = args.base_url.split('#').next().unwrap_or_default();
    let link = format!("{base}#{}", snapshot.to_fragment().map_err(io::Error::other)?);
    Snapshot::length_warning(link.len()).iter().for_each(|warning| output::remark(warning));
    output::print(&format!("{}\n", output::visible(&link)))?;
    Ok(Status::Clean)
}
