//! The tools that write `config.yaml` from a configuration of their own.

mod cluster_api;
mod contents;
pub mod kinds;
mod node;
mod rancher;

pub use cluster_api::fixes::{added_file, extra_mount};
pub use kinds::recognise;

use crate::model::{Context, Document, Rendered};

/// Checks and renders those of the documents that are a wrapper's.
pub fn render(documents: &[&Document], context: &mut Context) -> Rendered {
    let mut rendered = cluster_api::render_all(documents, context);
    for document in documents.iter().filter(|one| one.is(&kinds::RANCHER) || one.is(&kinds::TERRAFORM)) {
        rendered.append(rancher::render(document, context));
    }
    rendered
}
