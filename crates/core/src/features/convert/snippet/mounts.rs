//! Carries mounts over, so that each path in a flag leads to the same file as before.

use super::Account;
use crate::base::Component;
use crate::base::go::text::{below, clean_path};
use crate::diagnostic::wording::quote;
use crate::model::{CommandLine, FlagUse, Invocation, Mount, SnippetRequest};

/// The mounts that the user added to an installer's. A Pod doesn't show which those are.
fn written(command: &Invocation) -> impl Iterator<Item = &Mount> {
    let mounts = command.mounts.iter().flatten();
    mounts.filter(|mount| !command.is_running && !mount.span.is_none() && !mount.host_path.is_empty())
}

/// `target` has the commands that the snippet gives without any mount of its own.
pub fn carry(
    cluster: &[Invocation],
    target: &[Invocation],
    request: &mut SnippetRequest,
    account: &mut Account,
) {
    for &component in Component::ALL {
        let Some(source) = cluster.iter().find(|one| one.program.component == component) else { continue };
        let built_in = target
            .iter()
            .find(|one| one.program.component == component)
            .and_then(|one| one.mounts.as_deref());
        let mut carried: Vec<Mount> = Vec::new();
        for mount in written(source) {
            // Two mounts can't have one path, but a volume may replace another of the same name.
            match built_in.unwrap_or_default().iter().find(|own| own.path == mount.path) {
                Some(own) if own.name.is_empty() => {
                    account.settled.extend(mount.items.iter().filter(|_| own.host_path == mount.host_path))
                }
                Some(own) => carried.push(Mount { name: own.name.clone(), ..mount.clone() }),
                None => carried.push(mount.clone()),
            }
        }
        let values = |one: &FlagUse| request.values(component, &one.name);
        let line = CommandLine::parse(source);
        let is_taken = |one: &&FlagUse| {
            one.facts.is_path()
                && values(one).is_some_and(|values| values.iter().any(|value| value == one.value))
        };
        for one in line.uses.iter().filter(is_taken) {
            let flag = quote(&format!("--{}", one.name));
            let Some(built_in) = built_in else { continue };
            if !one.is_known && !carried.iter().any(|mount| mount.covers(one.value)) {
                account.notes.push(format!("the path of {flag} has a variable, so check that it is mounted"));
            }
            for path in one
                .paths()
                .iter()
                .filter(|path| one.is_known && path.starts_with('/'))
                .map(|path| clean_path(path))
            {
                let is_special = ["/dev", "/proc"].iter().any(|folder| below(&path, folder).is_some());
                if is_special || carried.iter().any(|mount| mount.covers(&path)) {
                    continue;
                }
                if built_in.iter().any(|mount| mount.covers(&path)) {
                    let is_moved = |mount: &Mount| {
                        !mount.span.is_none() && mount.host_path != mount.path && mount.covers(&path)
                    };
                    if source.mounts.iter().flatten().any(is_moved) {
                        account.notes.push(format!(
                            "{flag} will lead to {} on the host, because the installer mounts that itself; move the file there",
                            quote(&path)
                        ));
                    }
                    continue;
                }
                match for_path(source, one, &path) {
                    Some(mount) => carried.push(mount),
                    None => account.notes.push(format!(
                        "the path of {flag} needs a mount, and the input has no host path for it"
                    )),
                }
            }
        }
        account.settled.extend(carried.iter().flat_map(|mount| &mount.items));
        request.mounts.extend(carried.into_iter().map(|mount| (component, mount)));
    }
}

/// A mount that shows what the source's component sees at a path.
fn for_path(source: &Invocation, flag: &FlagUse, path: &str) -> Option<Mount> {
    if let Some(mounts) = &source.mounts {
        let mount = mounts.iter().filter(|mount| mount.covers(path)).max_by_key(|mount| mount.path.len())?;
        if !mount.span.is_none() {
            return (!mount.host_path.is_empty()).then(|| mount.clone());
        }
    }
    // It runs on the host, or its installer mounts a whole tree. Only what the flag needs is mounted.
    let is_folder = flag.name.ends_with("-dir");
    let is_output = flag.facts.is_output();
    let folder = path.rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let (path, path_type) = match folder {
        _ if is_folder => (path, "DirectoryOrCreate"),
        Some(folder) if is_output => (folder, "DirectoryOrCreate"),
        _ => (path, if is_output { "FileOrCreate" } else { "File" }),
    };
    let options = Vec::from_iter((!is_output && !is_folder).then(|| "ro".to_owned()));
    Some(Mount { options, path_type: path_type.to_owned(), ..Mount::new("", path, path) })
}
