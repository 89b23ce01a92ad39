//! Finds a node's patch files, and reads what their names and contents say.

use super::FAILS;
use crate::base::go::text::{below, clean_path};
use crate::base::{NodeRole, Order};
use crate::diagnostic::wording::{nearest, one_of, quote};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::installers::host_file::HostFile;
use crate::installers::kubeadm::Machine;
use crate::model::Context;
use crate::syntax::{Excerpt, Node, placeholder, stream, yaml};

pub const KUBELET: &str = "kubeletconfiguration";
pub const ADD_ONS: [&str; 2] = ["corednsdeployment", "kubeproxydaemonset"];

/// What a file's name can start with, and the first release that knows it.
const TARGETS: [(&str, u16); 7] = [
    ("kube-apiserver", 0),
    ("kube-controller-manager", 0),
    ("kube-scheduler", 0),
    ("etcd", 0),
    (KUBELET, 25),
    (ADD_ONS[0], 31),
    (ADD_ONS[1], 37),
];

pub struct Patches {
    /// In the order that they apply.
    all: Vec<Patch>,
    /// The input shows every patch of the node.
    pub is_complete: bool,
}

pub struct Patch {
    target: &'static str,
    pub patch_type: PatchType,
    /// A list for a JSON patch, and a map otherwise.
    pub body: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PatchType {
    Json,
    Merge,
    Strategic,
}

impl Patches {
    pub fn of(&self, target: &str) -> impl Iterator<Item = &Patch> {
        self.all.iter().filter(move |patch| patch.target == target)
    }

    pub fn may_change_kubelet(&self) -> bool {
        !self.is_complete || self.of(KUBELET).next().is_some()
    }
}

pub fn find(context: &mut Context, machine: &Machine) -> Patches {
    let mut patches = Patches { all: Vec::new(), is_complete: true };
    let field = machine.node.at("patches.directory");
    let Some(directory) = field.set_text().map(clean_path) else { return patches };
    // A clean path is empty for the working folder.
    let is_inside = |path: &str| {
        if directory.is_empty() { !path.starts_with('/') } else { below(path, &directory).is_some() }
    };
    let mut files: Vec<&HostFile> = machine.files.iter().filter(|file| is_inside(&file.path)).collect();
    files.order_by(|a, b| a.path.split('/').cmp(b.path.split('/')));
    if files.is_empty() {
        patches.is_complete = false;
        let what = format!("the patches in {}", quote(&directory));
        if machine.role != NodeRole::Worker {
            let message = format!("{what} are not in the input, and may change these flags");
            context.problems.at(Code::Unresolved, field, message);
        }
        context.problems.not_checked(UncheckedKind::Patch, field.key, what);
    }
    files.into_iter().for_each(|file| read(context, file, machine, &mut patches));
    patches
}

fn read(context: &mut Context, file: &HostFile, machine: &Machine, patches: &mut Patches) {
    let (name, path) = (file.path.rsplit('/').next().unwrap_or_default(), file.item.get("path"));
    let parsed = parse_name(name, path, machine.target.minor(), &mut context.problems);
    if parsed.is_none() && !placeholder::is_in(name) {
        return;
    }
    let content = parsed.and_then(|_| file.read(&context.sources, &mut context.problems, true));
    let (Some((target, patch_type)), Some(content)) = (parsed, content) else {
        patches.is_complete = false;
        let message = "this patch is not checked, because its final content is not in the input; it may change the flags";
        context.problems.at(Code::Unresolved, path, message);
        return context.problems.not_checked(
            UncheckedKind::Patch,
            path.key,
            format!("the patch {}", quote(name)),
        );
    };
    if patch_type == PatchType::Merge {
        reject_empty_documents(&content, &mut context.problems);
    }
    let parsed = yaml::parse(&content, &mut context.problems);
    patches.is_complete &= parsed.whole && parsed.omissions.is_empty();
    for omission in parsed.omissions {
        let what = format!("the lines that a template generates in the patch {}", quote(name));
        context.problems.not_checked(UncheckedKind::Patch, omission, what);
    }
    for body in parsed.documents {
        if body.is_unknown() {
            patches.is_complete = false;
            context.problems.not_checked(
                UncheckedKind::Patch,
                body.key,
                format!("the patch {}", quote(name)),
            );
        } else if has_right_shape(&body, patch_type, &mut context.problems) {
            patches.all.push(Patch { target, patch_type, body });
        }
    }
}

/// A name is `target[suffix][+type].extension`. Other files may share the directory, so only a near miss is reported.
fn parse_name(
    name: &str,
    path: &Node,
    minor: u16,
    problems: &mut Problems,
) -> Option<(&'static str, PatchType)> {
    let mut ignore = |reason: &str, help: String| {
        if !placeholder::is_in(name) {
            let message = format!("kubeadm will ignore this patch, because {reason}");
            problems.at(Code::IgnoredField, path, message).help(help);
        }
        None
    };
    let stem = name.split('.').next()?;
    let (start, suffix) = stem.split_once('+').map_or((stem, None), |(start, suffix)| (start, Some(suffix)));
    let current = || TARGETS.iter().filter(|(_, since)| *since <= minor).map(|(target, _)| *target);
    let target = match TARGETS.iter().find(|(target, _)| name.starts_with(target)) {
        Some((target, since)) if *since > minor => {
            return ignore(
                &format!("1.{minor} has no target `{target}`"),
                format!("it needs 1.{since} or later"),
            );
        }
        Some((target, _)) => *target,
        None if suffix.is_some() || resembles_target(start) => {
            let help = format!("start the name with {}", one_of(current()));
            return ignore("its name does not start with a target", help);
        }
        None => return None,
    };
    if !name.ends_with(".yaml") && !name.ends_with(".json") {
        return ignore("its name does not end in `.yaml` or `.json`", "rename the file".to_owned());
    }
    let types = [("json", PatchType::Json), ("merge", PatchType::Merge), ("strategic", PatchType::Strategic)];
    let found = types.into_iter().find(|(word, _)| suffix.unwrap_or("strategic").starts_with(word));
    if found.is_none() && !placeholder::is_in(name) {
        let message = format!(
            "{FAILS}, because the `+` in a patch's name must be followed by `json`, `merge` or `strategic`"
        );
        problems.at(Code::InvalidValue, path, message);
    }
    found.map(|(_, patch_type)| (target, patch_type))
}

pub fn starts_with_target(name: &str) -> bool {
    TARGETS.iter().any(|(target, _)| name.starts_with(target))
}

fn resembles_target(start: &str) -> bool {
    let word = start.trim_matches(|next: char| !next.is_ascii_alphabetic());
    let targets = || TARGETS.iter().map(|(target, _)| *target);
    nearest(word, targets()).is_some() || targets().any(|target| word.ends_with(target))
}

fn has_right_shape(body: &Node, patch_type: PatchType, problems: &mut Problems) -> bool {
    let (fits, shape) =
        if patch_type == PatchType::Json { (body.is_list(), "a list") } else { (body.is_map(), "a map") };
    if !fits {
        problems
            .at(Code::InvalidValue, body, format!("{FAILS}, because a patch of this type must be {shape}"))
            .help("the file name sets the patch type: `+json`, `+merge`, or strategic by default");
    }
    fits
}

/// The other two types take an empty document for a patch that changes nothing.
fn reject_empty_documents(content: &Excerpt, problems: &mut Problems) {
    for empty in stream::empty_documents(&content.text).into_iter().filter(|empty| !empty.is_blank) {
        let message = format!("{FAILS}, because a `+merge` patch can't have a document with only comments");
        problems
            .add(Code::InvalidValue, content.span(empty.separator.start, empty.separator.end), message)
            .help("remove the `---` beside the comments, or the file if it has nothing else");
    }
}
