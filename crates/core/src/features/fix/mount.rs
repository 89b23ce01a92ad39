//! Adds the volume that a file flag lacks.

use super::{Attempt, Site};
use crate::diagnostic::wording::quote;
use crate::model::Family;
use crate::syntax::edit::spell::{list, map, plain, string};

/// Mounting one of these whole would hide what the container has there, or show it far too much.
const WIDE: [&str; 6] = ["", "/etc", "/etc/kubernetes", "/etc/ssl", "/usr", "/var"];

pub fn attempts(site: &Site, path: &str, is_folder: bool, is_output: bool) -> Option<Vec<Attempt>> {
    let (parent, _) = path.rsplit_once('/')?;
    let is_file = !is_folder && WIDE.contains(&parent);
    let mounted = if is_folder || is_file { path } else { parent };
    let name: String = mounted
        .to_lowercase()
        .split(|next: char| !next.is_ascii_alphanumeric())
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("-");
    let name = name.get(name.len().saturating_sub(63)..)?.trim_start_matches('-');
    let kind = match (is_file, is_output) {
        (true, true) => "FileOrCreate",
        (true, false) => "File",
        (false, _) => "DirectoryOrCreate",
    };
    let (text, owner) = (site.text, site.up(site.flag_level() + 2)?);
    let mount = [("name", string(name)), ("mountPath", string(mounted)), ("readOnly", plain(!is_output))];
    let edits = match site.document.kind.family {
        Family::Rke | Family::Terraform => {
            let service = site
                .path
                .iter()
                .rev()
                .find(|node| node.entries().iter().any(|entry| entry.name.starts_with("extra_args")))?;
            text.add(service, &map([("extra_binds", list([string(&format!("{mounted}:{mounted}"))]))]))?
        }
        Family::StaticPod => {
            let volume = map([
                ("name", string(name)),
                ("hostPath", map([("path", string(mounted)), ("type", string(kind))])),
            ]);
            let mut edits = text.add(owner, &map([("volumeMounts", list([map(mount)]))]))?;
            edits.extend(text.add(site.document.root.get("spec"), &map([("volumes", list([volume]))]))?);
            edits
        }
        _ => {
            let volume =
                map(mount.into_iter().chain([("hostPath", string(mounted)), ("pathType", string(kind))]));
            text.add(owner, &map([("extraVolumes", list([volume]))]))?
        }
    };
    // A folder such as `/var/log` holds much that is not the component's.
    let is_bold = is_output && mounted.matches('/').count() <= 2;
    let title = format!("Mount {}{}", quote(mounted), if is_output { " for writing" } else { "" });
    Some(vec![Attempt { is_bold, ..Attempt::new(title, edits) }])
}
