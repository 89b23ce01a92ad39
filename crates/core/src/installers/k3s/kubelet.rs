//! From 1.32, the program takes the kubelet's config files out of its entries, and copies them to its drop-ins.

use super::entries::Entry;
use super::release::Release;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Problems, Remedy, UncheckedKind};
use crate::model::Invocation;

/// The entries that remain. That step takes the entry after a bare name for its value, and then forgets it.
pub fn without_config_files<'a>(
    release: Release,
    entries: Vec<Entry<'a>>,
    invocation: &mut Invocation,
    problems: &mut Problems,
) -> Vec<Entry<'a>> {
    let (mut entries, mut kept) = (entries.into_iter(), Vec::new());
    while let Some(entry) = entries.next() {
        let next = if entry.value.is_none() && !entry.is_hidden() { entries.next() } else { None };
        if entry.is_plain("config") || entry.is_plain("config-dir") {
            let path = entry.value.or(next.as_ref().map(|next| &*next.item.text)).unwrap_or_default();
            take_file(release, &entry, path, invocation, problems);
            continue;
        }
        if let Some(next) = next {
            let reason = format!("{} drops the entry after one that has no `=`", release.distribution);
            let (name, span) = (entry.item.text.as_str(), entry.item.span);
            problems
                .add(
                    Code::FlagOverridden,
                    next.item.span,
                    format!("this entry has no effect, because {reason}"),
                )
                .related(span, "this one has no `=`")
                .help(format!("write {}", quote(&format!("{name}=true"))))
                .remedy(Remedy::replace(span, name, &format!("{name}=true")));
            invocation.dropped.push(next.arg().dropped(reason));
        }
        kept.push(entry);
    }
    kept
}

fn take_file(
    release: Release,
    entry: &Entry,
    path: &str,
    invocation: &mut Invocation,
    problems: &mut Problems,
) {
    let span = entry.item.span;
    if path.is_empty() {
        problems.add(
            Code::InvalidFlagValue,
            span,
            release.will_not_start(&format!("`{}` has no value", entry.name)),
        );
    } else {
        let what =
            format!("whether the kubelet's own configuration is at the path that `{}` names", entry.name);
        problems.not_checked(UncheckedKind::File, span, what);
    }
    let reason =
        format!("{} copies its contents into the kubelet's `--config-dir` instead", release.distribution);
    invocation.dropped.push(entry.arg().with_value(path).dropped(reason));
}
