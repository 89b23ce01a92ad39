//! A file flag that points outside everything that the component's container mounts.

use super::context::RuleContext;
use crate::base::go::text::{below, clean_path};
use crate::catalog::Repeat;
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, Remedy};
use crate::syntax::placeholder;

pub fn check(context: &mut RuleContext) {
    let line = context.line;
    let Some(mounts) = line.invocation.mounts.as_ref().filter(|_| line.is_whole) else { return };
    if mounts.iter().any(|mount| placeholder::is_in(&mount.path)) {
        return;
    }
    let mut seen = std::collections::HashSet::new();
    for one in context
        .written()
        .filter(|one| one.is_known && one.arg.is_own() && one.facts.is_path())
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        if one.facts.repeat() == Repeat::LastWins && !seen.insert(&one.name) {
            continue;
        }
        let paths = match one.facts.kind {
            "namedCertKey" => {
                one.value.split(':').next().unwrap_or_default().split(',').map(str::to_owned).collect()
            }
            _ => one.items(),
        };
        for path in paths.iter().filter(|path| !matches!(path.trim(), "" | "-")) {
            let full = clean_path(&format!("/{}", path.trim()));
            let seen = mounts.iter().map(|mount| mount.path.as_str()).filter(|folder| !folder.is_empty());
            if seen.chain(["/dev", "/proc"]).any(|folder| below(&full, folder).is_some()) {
                continue;
            }
            let (component, shown) = (line.program.component, quote(path));
            let is_output =
                one.name.ends_with("-dir") || matches!(&*one.name, "audit-log-path" | "write-config-to");
            let message = match is_output {
                true => format!(
                    "{shown} is not mounted, so what {component} writes there is lost with its container"
                ),
                false => format!("{component} can't see {shown}, because nothing mounts it in its container"),
            };
            let problem = context.report(Code::UnmountedPath, one, message);
            match mounts.iter().find_map(|mount| {
                Some((mount, below(&full, &mount.host_path).filter(|_| !mount.host_path.is_empty())?))
            }) {
                Some((mount, rest)) => {
                    let inside = [&mount.path, rest].concat();
                    problem.related(mount.span, "it is mounted elsewhere");
                    problem.help(format!("in the container the file is {}", quote(&inside)));
                    problem.remedy(Remedy::replace(one.value_span, path, &inside))
                }
                None if !path.trim().starts_with('/') => problem.help("give an absolute path"),
                None => {
                    let is_folder = one.name.ends_with("-dir");
                    problem.help("add a volume that mounts its folder");
                    problem.remedy(Remedy::Mount {
                        name: one.arg.name_span,
                        path: full,
                        is_folder,
                        is_output,
                    })
                }
            };
        }
    }
}
