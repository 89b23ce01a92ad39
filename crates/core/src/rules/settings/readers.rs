//! The command lines that may load a component's configuration file, and what else may change that file.

use crate::base::{Component, Cost};
use crate::model::{CommandLine, Context, Document, Invocation};

pub struct Readers<'a> {
    pub lines: Vec<CommandLine<'a>>,
    /// What the file leaves out really is unset.
    pub is_file_whole: bool,
}

impl<'a> Readers<'a> {
    /// `None` once the budget is spent.
    pub fn of(
        context: &mut Context,
        document: &Document,
        component: Component,
        invocations: &'a [Invocation],
    ) -> Option<Self> {
        // kube-proxy's flags don't override its file.
        let own = (invocations.iter())
            .filter(|one| one.program.component == component && component != Component::Proxy);
        let mut lines = Vec::new();
        for invocation in own {
            if !context.problems.try_spend(Cost::Flags, 1 + invocation.args.len(), document.place()) {
                return None;
            }
            lines.extend(Some(CommandLine::parse(invocation)).filter(may_read_file));
        }
        let file = context.sources.file_at(document.place().start);
        let is_amendment =
            component == Component::Kubelet && file.is_some_and(|file| names_amendment(file.source.name()));
        let is_file_whole = !document.partial && !is_amendment && !lines.iter().any(amends_file);
        Some(Self { lines, is_file_whole })
    }
}

pub fn reads_file(line: &CommandLine) -> bool {
    line.invocation.has_systemd_unit || line.set("config").is_some() || line.set("config-dir").is_some()
}

/// An excerpt of the kubelet's flags, such as `KUBELET_EXTRA_ARGS`, seldom shows `--config`.
fn may_read_file(line: &CommandLine) -> bool {
    reads_file(line) || line.program.component == Component::Kubelet && !line.is_whole
}

/// Whether drop-in files or patches may change the kubelet's file.
pub fn amends_file(line: &CommandLine) -> bool {
    line.program.component == Component::Kubelet
        && (line.set("config-dir").is_some() || line.invocation.has_patched_config)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether a file is named as a drop-in of `--config-dir` or as a kubeadm patch. Both are merged into the main file.
fn names_amendment(path: &str) -> bool {
    path.ends_with(".conf") || file_name(path).starts_with("kubeletconfiguration")
}
