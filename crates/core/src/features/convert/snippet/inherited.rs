//! Puts the target's defaults where the flags have the source's defaults, or name the files that it generates.

use super::Account;
use crate::base::go::text::below;
use crate::catalog::Repeat;
use crate::diagnostic::wording::{list, quote};
use crate::installers;
use crate::model::{Arg, CommandLine, Invocation, Origin, SnippetRequest, Snippets};

/// Takes out the entries that a wrapper of k3s or RKE2 adds, so that they don't pass for the user's.
pub fn drop_additions(cluster: &mut [Invocation], account: &mut Account) {
    let mut unasked = Vec::new();
    for command in cluster.iter_mut().filter(|one| one.setup.home.is_some()) {
        let is_added = |arg: &Arg| arg.added_by.is_some() && !arg.is_own();
        let own =
            Vec::from_iter(command.args.iter().filter(|arg| arg.is_own()).map(|arg| arg.name().to_owned()));
        let is_own = |arg: &Arg| own.iter().any(|name| name == arg.name());
        for arg in command.args.iter().filter(|arg| is_added(arg)) {
            let (wrapper, flag) = (arg.added_by.map_or("", |id| id.0), quote(&format!("--{}", arg.name())));
            if is_own(arg) {
                account.notes.push(format!(
                    "{wrapper} also gives {} its own {flag}; the snippet has only your value, so the effect may differ",
                    command.program.component
                ));
            } else if arg.origin == Origin::Default && !unasked.contains(&(wrapper, flag.clone())) {
                unasked.push((wrapper, flag));
            }
        }
        command.args.retain(|arg| !is_added(arg) || !is_own(arg));
    }
    if let Some(&(wrapper, _)) = unasked.first() {
        let flags = unasked.into_iter().filter(|(own, _)| *own == wrapper).map(|(_, flag)| flag);
        account.notes.push(format!("the flags that {wrapper} adds are left out: {}", list(flags, "and")));
    }
}

/// RKE shows some of the host's folders below `/host`, and no other installer does.
pub fn use_host_paths(cluster: &[Invocation], request: &mut SnippetRequest, account: &mut Account) {
    for (component, flags) in &mut request.flags {
        let command = cluster.iter().find(|one| one.program.component == *component);
        let on_host = |path: &str| {
            let mounts = command?.mounts.iter().flatten().filter(|mount| mount.covers(path));
            let mount = mounts.max_by_key(|mount| mount.path.len())?;
            below(path, "/host")
                .filter(|_| mount.span.is_none())
                .and(path.strip_prefix("/host"))
                .map(str::to_owned)
        };
        for (name, values) in flags {
            for value in values {
                let paths = value.split(',').map(|path| on_host(path).unwrap_or_else(|| path.to_owned()));
                let moved = Vec::from_iter(paths).join(",");
                if moved != *value {
                    *value = moved;
                    account.notes.push(format!(
                        "{} now has the host's path, because `/host` exists only in RKE's container",
                        quote(&format!("--{name}"))
                    ));
                }
            }
        }
    }
}

/// `target` has the commands that the flags give as they are.
pub fn replace(
    cluster: &[Invocation],
    target: &[Invocation],
    to: &Snippets,
    request: &mut SnippetRequest,
    account: &mut Account,
) {
    // Among the other installers, a mount keeps such a path working.
    let foreign = || {
        let owners = installers::ALL.iter().filter_map(|installer| installer.about().snippets.as_ref());
        owners
            .filter(|owner| owner.target != to.target && (to.has_settings() || owner.has_settings()))
            .flat_map(|owner| owner.generated)
    };
    let is_generated = |value: &str| {
        foreign().any(|(folder, starts)| {
            value
                .strip_prefix(folder)
                .is_some_and(|name| starts.split(' ').any(|start| name.starts_with(start)))
        })
    };
    for (component, flags) in &mut request.flags {
        let is_own = |one: &&Invocation| one.program.component == *component;
        let Some(source) = cluster.iter().find(is_own).map(CommandLine::parse) else { continue };
        let commands = target.iter().find(is_own).into_iter();
        let defaults =
            commands.flat_map(|one| one.replaced.iter().chain(one.args.iter().filter(|arg| !arg.is_own())));
        let (mut gone, mut swapped) = (Vec::new(), Vec::new());
        for (name, values) in flags.iter_mut() {
            let flag = quote(&format!("--{name}"));
            let accumulates = source.last(name).is_some_and(|one| one.facts.repeat() != Repeat::LastWins);
            if !accumulates {
                values.drain(..if source.last(name).is_some() { values.len() - 1 } else { 0 });
            }
            let default = defaults.clone().find(|arg| arg.name() == name).map(|arg| arg.value().to_owned());
            let inherited = source.all(name).find(|one| !one.arg.is_own()).map(|one| one.value);
            let inherited = inherited.filter(|_| accumulates && to.has_settings() && default.is_some());
            let is_sources = |value: &String| is_generated(value) || Some(value.as_str()) == inherited;
            let Some(first) = values.iter().position(is_sources) else { continue };
            let is_changed = Some(&values[first]) != default.as_ref();
            values.retain(|value| !is_sources(value));
            match default {
                Some(default) if !values.is_empty() => {
                    swapped.extend(is_changed.then_some(flag));
                    if !values.contains(&default) {
                        values.insert(first, default);
                    }
                }
                _ => gone.push(flag),
            }
        }
        flags.retain(|_, values| !values.is_empty());
        for (names, start) in [
            (gone, "have values left out, because they name files that the old installer generates"),
            (swapped, "keep your values, but start from the new installer's default"),
        ] {
            account.notes.extend(
                (!names.is_empty())
                    .then(|| format!("flags of {component} that {start}: {}", list(names, "and"))),
            );
        }
    }
    request.flags.retain(|(_, flags)| !flags.is_empty());
}
