//! Fields that name another file, which the API server opens inside its container.

use super::{FileValidator, Server, text_of};
use crate::base::go::text::{below, clean_path};
use crate::diagnostic::wording::quote;
use crate::diagnostic::{Code, UncheckedKind};
use crate::syntax::{Node, placeholder};

pub fn check_absolute(validator: &mut FileValidator, parent: &Node, name: &str, server: &Server) {
    let field = parent.get(name);
    if text_of(field).is_some_and(|path| !path.starts_with('/')) {
        validator.reject(field, &format!("`{name}` must be an absolute path"));
    } else {
        check(validator, field, server);
    }
}

/// Whether the file exists can't be checked, so it is recorded as that.
pub fn check(validator: &mut FileValidator, field: &Node, server: &Server) {
    let Some(path) = field.set_text() else { return };
    validator.problems.not_checked(UncheckedKind::File, field.key, format!("the file {}", quote(path)));
    if path.trim_end() != path {
        let message =
            "this path ends in white space, so kube-apiserver will look for a file with that in its name";
        validator.problems.at(Code::SuspiciousValue, field, message).help("remove the space or line break");
    } else {
        check_mounted(validator, field, server);
    }
}

pub fn check_mounted(validator: &mut FileValidator, field: &Node, server: &Server) {
    let Some(path) = text_of(field).filter(|path| path.starts_with('/')) else { return };
    let Some(line) = server.line.as_ref().filter(|line| line.shows_mounts) else { return };
    let Some(mounts) = &line.invocation.mounts else { return };
    let clean = clean_path(path);
    if !mounts.iter().any(|mount| placeholder::is_in(&mount.path) || below(&clean, &mount.path).is_some()) {
        let message =
            format!("kube-apiserver can't see {}, because nothing mounts it in its container", quote(path));
        let problem = validator.problems.at(Code::UnmountedPath, field, message);
        problem.help("add a volume that mounts its directory");
        if line.invocation.has_unseen_patches {
            problem.unless_patched();
        }
    }
}
