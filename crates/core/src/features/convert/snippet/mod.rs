//! Writes the user's own flags as a snippet for an installer, and names all that the snippet leaves behind.

mod inherited;
mod left_behind;
mod mounts;
mod needs;
mod settings;
mod shared;
mod variables;

use std::collections::BTreeSet;

use super::ConvertError;
use crate::base::{Source, Span};
use crate::installers;
use crate::model::{Conversion, ConvertTo, Options, SnippetRequest};
use crate::pipeline::{self, Analysis};
use crate::privacy::Scrubber;

/// The notes so far, and the parts of the input that the snippet or those notes account for.
#[derive(Default)]
struct Account {
    notes: Vec<String>,
    settled: BTreeSet<Span>,
    /// The fields that become settings, with all that they contain.
    carried: Vec<Span>,
    /// Each placeholder that the target can't substitute, as it is written and as a note shows it.
    unfilled: Vec<(String, String)>,
}

impl Account {
    fn carries(&self, span: Span) -> bool {
        !span.is_none() && self.carried.iter().take(1000).any(|field| field.contains(span))
    }
}

pub fn of_own_flags(
    sources: &[Source],
    options: &Options,
    analysis: &Analysis,
    to: ConvertTo,
) -> Result<Conversion, ConvertError> {
    let unwritable = || ConvertError(format!("flags can't be written as `{to}`"));
    let (installer, snippets) = (installers::ALL.iter())
        .filter_map(|installer| Some((installer, installer.about().snippets.as_ref()?)))
        .find(|(_, snippets)| snippets.target == to)
        .ok_or_else(unwritable)?;
    let mut account = Account::default();
    let mut cluster = shared::first_cluster(&analysis.invocations, &mut account);
    let version = match cluster.first() {
        Some(first) => first.target.version,
        None => return Err(ConvertError("the input produces no flags for any component".to_owned())),
    };
    let on_version = Options { kubernetes_version: Some(version), ..options.clone() };
    variables::restore(&mut cluster, analysis, sources, &on_version, to, &mut account);
    inherited::drop_additions(&mut cluster, &mut account);

    let mut request = SnippetRequest::new(version);
    if let Some(lacking) = snippets.lacks_settings {
        settings::carry(&cluster, lacking, &mut request, &mut account);
    }
    shared::take_flags(&cluster, to, &mut request, &mut account);
    let write = |request: &SnippetRequest| installer.snippet(request).ok_or_else(unwritable);

    // What the target makes of the flags alone shows which mounts and other flags it lacks.
    let draft = write(&request)?;
    let draft = [vec![Source::new("", draft.text)], draft.files].concat();
    let for_draft = Options { kubernetes_version: Some(version), ..Options::default() };
    let target = pipeline::run(&draft, &for_draft);
    inherited::replace(&cluster, &target.invocations, snippets, &mut request, &mut account);
    mounts::carry(&cluster, &target.invocations, &mut request, &mut account);
    needs::name_missing_flags(&cluster, &target.invocations, &request, &mut account);
    needs::name_rewritten_values(&cluster, analysis, &request, &mut account);
    if !matches!(to, ConvertTo::Rke | ConvertTo::Terraform) {
        inherited::use_host_paths(&cluster, &mut request, &mut account);
    }
    let declarations = variables::respell(&mut request, analysis, to, &mut account);
    let after_variables = account.notes.len();
    left_behind::name(analysis, &mut account);
    settings::name_options(&cluster, analysis, &mut account);

    let mut snippet = write(&request)?;
    let written: String = snippet.files.iter().map(Source::text).chain([&*snippet.text]).collect();
    if let Some(note) = variables::name_unfilled(&account, &written) {
        account.notes.insert(after_variables, note);
    }
    if request.is_empty() || snippets.has_settings() && snippet.text.is_empty() {
        let message = ["the input sets no flags of its own that all nodes can share".to_owned()]
            .into_iter()
            .chain(account.notes)
            .chain(snippet.notes);
        let scrubber = Scrubber::new(&[sources]);
        return Err(ConvertError(scrubber.scrub(message.collect::<Vec<_>>().join("; "))));
    }
    snippet.text.insert_str(0, &declarations);
    snippet.notes.splice(..0, account.notes);
    Ok(snippet)
}
