//! An installer that keeps its keys and data in one folder. If that folder, the datastore or the installer
//! changes, so do dozens of flags, and one risk says more than one for each of them.

use super::encryption;
use crate::base::Component;
use crate::base::go::text::below;
use crate::diagnostic::Severity::{Error, Note, Warning};
use crate::diagnostic::wording::quote;
use crate::features::compare::Risk;
use crate::model::{Arg, Datastore, Invocation, Origin};

use super::transition::risk_of;

/// The starts of the names of flags, other than paths, with which an installer connects its components.
const WIRING: &str = "advertise- bind-address etcd- initial- listen- requestheader- secure-port";

/// The old command, with the new one's values for the flags that `risks` now account for.
pub fn align(old: &Invocation, new: &Invocation, risks: &mut Vec<Risk>) -> Invocation {
    let mut aligned = old.clone();
    let homes = [old, new].map(|one| one.setup.home.as_deref());
    if old.is_running || new.is_running || homes == [None; 2] {
        return aligned;
    }
    let is_move = old.defaults_from != new.defaults_from;
    let has_moved_home = !is_move && homes[0] != homes[1];
    let stores = old.setup.datastore.as_ref().zip(new.setup.datastore.as_ref());
    let stores = stores.filter(|(old, new)| !is_move && old != new);
    if is_move {
        let (from, to) = (old.defaults_from, new.defaults_from);
        let message = format!(
            "{to} does not take over a cluster from {from}: it makes a new one with its own CAs, keys and \
             datastore, so no object, certificate or token carries over"
        );
        risks.push(Risk::new(Warning, message));
        aligned.setup.data_folder = None;
    } else if let [Some(from), Some(to)] = homes
        && has_moved_home
    {
        let message = format!(
            "the data directory changes from {} to {}: the node will not find its keys, certificates or data, unless you move them first",
            quote(from),
            quote(to)
        );
        risks.push(risk_of(&[from, to], Error, message));
    }
    risks.extend(stores.map(|(from, to)| of_datastore(from, to)));
    let encrypts = |one: &Invocation| one.args.iter().any(|arg| arg.name() == encryption::FLAG);
    if is_move && encrypts(old) && !encrypts(new) {
        risks.push(Risk::new(Warning, "the new cluster will store Secrets in plain text"));
    }
    let is_covered = |arg: &Arg| {
        let (name, value) = (arg.name(), arg.value());
        let is_at_home = homes.iter().flatten().any(|home| below(value, home).is_some());
        let is_wiring = is_at_home
            || arg.origin == Origin::Default && value.starts_with('/')
            || arg.origin == Origin::Default && WIRING.split(' ').any(|start| name.starts_with(start));
        match name {
            encryption::FLAG if is_move => true,
            _ if arg.is_own() => false,
            encryption::FLAG if encrypts(old) != encrypts(new) => false,
            _ => {
                is_move && is_wiring
                    || has_moved_home && is_at_home
                    || stores.is_some() && name.starts_with("etcd-")
            }
        }
    };
    let is_written =
        |one: &Invocation, name: &str| one.args.iter().any(|arg| arg.name() == name && !is_covered(arg));
    aligned.args.retain(|arg| !is_covered(arg) || is_written(new, arg.name()) && !is_move);
    let adopted = new.args.iter().filter(|arg| is_covered(arg) && !is_written(old, arg.name()));
    aligned.args.extend(adopted.cloned());
    if is_move && old.program.component == Component::ApiServer {
        aligned.setup.manages_encryption = new.setup.manages_encryption;
        aligned.setup.loaded.retain(|file| file.encryption.is_none());
        aligned
            .setup
            .loaded
            .extend(new.setup.loaded.iter().filter(|file| file.encryption.is_some()).cloned());
    }
    aligned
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
