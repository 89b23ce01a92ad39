//! An installer that keeps its keys and data in one folder. If that folder or the datastore changes, so do
//! dozens of flags, and one risk says more than one for each of them.

use super::transition::risk_of;
use crate::base::go::text::below;
use crate::diagnostic::Severity::{Error, Note, Warning};
use crate::diagnostic::wording::quote;
use crate::features::compare::Risk;
use crate::model::{Arg, Datastore, Invocation};

/// The old command, with the new one's values for the flags that `risks` now account for.
pub fn align(old: &Invocation, new: &Invocation, risks: &mut Vec<Risk>) -> Option<Invocation> {
    let (from, to) = old.setup.home.as_deref().zip(new.setup.home.as_deref())?;
    let stores = old.setup.datastore.as_ref().zip(new.setup.datastore.as_ref());
    let stores = stores.filter(|(old, new)| old != new);
    if old.defaults_from != new.defaults_from || from == to && stores.is_none() {
        return None;
    }
    if from != to {
        let message = format!(
            "the data directory changes from {} to {}: the node will not find its keys, certificates or data, unless you move them first",
            quote(from),
            quote(to)
        );
        risks.push(risk_of(&[from, to], Error, message));
    }
    risks.extend(stores.map(|(old, new)| of_datastore(old, new)));
    let is_of_store = |arg: &Arg| stores.is_some() && !arg.is_own() && arg.name().starts_with("etcd-");
    let moved = |arg: &Arg| match below(arg.value(), from) {
        Some(rest) if !arg.is_own() => arg.with_value(&[to, rest].concat()),
        _ => arg.clone(),
    };
    let kept = old.args.iter().filter(|arg| !is_of_store(arg)).map(moved);
    let mut args: Vec<Arg> = new.args.iter().filter(|arg| is_of_store(arg)).cloned().collect();
    args.extend(kept);
    Some(Invocation { args, ..old.clone() })
}

/// A URL may have a password, so none is quoted.
fn of_datastore(old: &Datastore, new: &Datastore) -> Risk {
    let (severity, consequence) = match (old, new) {
        (Datastore::Sqlite, Datastore::Embedded) => {
            (Note, "the first server moves its data from SQLite to etcd, which can't be undone")
        }
        (Datastore::Embedded, _) => (
            Warning,
            "a server that has etcd data goes on using it, and any other server will not see that data",
        ),
        (Datastore::Sql(_), Datastore::Sql(_)) => {
            (Warning, "the cluster will look empty, unless the new database has the same data")
        }
        _ => (Error, "nothing copies the data, so the cluster will look empty"),
    };
    Risk::new(severity, format!("the datastore changes: {consequence}"))
}
