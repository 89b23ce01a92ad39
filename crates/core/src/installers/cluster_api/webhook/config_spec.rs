//! The webhook of KubeadmConfig, whose rules apply to the same settings in the other kinds too.

use std::collections::HashMap;

use super::reject;
use crate::diagnostic::Problems;
use crate::diagnostic::wording::quote;
use crate::syntax::Node;

pub fn check(spec: &Node, problems: &mut Problems) {
    let mut paths = HashMap::new();
    for file in spec.get("files").items() {
        let path = file.get("path");
        if let Some(earlier) = path.text().and_then(|text| paths.insert(text, path.key)) {
            reject(problems, path, &format!("two files have the path {}", quote(path.text_or(""))))
                .related(earlier, "first here");
        }
        exclusive(file, "content", "contentFrom", problems);
    }
    spec.get("users").items().iter().for_each(|user| exclusive(user, "passwd", "passwdFrom", problems));
    exclusive(spec.at("joinConfiguration.discovery.file.kubeConfig.user"), "authProvider", "exec", problems);
    for layout in spec.at("diskSetup.partitions").items().iter().map(|partition| partition.get("diskLayout"))
    {
        let shares = layout.items().iter().filter_map(|part| part.get("percentage").integer());
        if shares.fold(0, i128::saturating_add) > 100 {
            reject(problems, layout, "the percentages of a disk add up to more than 100");
        }
    }
    if spec.get("format").is("ignition") {
        ignition(spec, problems);
    } else if !spec.get("ignition").entries().is_empty() && !spec.get("format").is_unknown() {
        reject(problems, spec.get("ignition"), "`ignition` needs `format: ignition`");
    }
}

fn exclusive(parent: &Node, one: &str, other: &str, problems: &mut Problems) {
    if is_set(parent.get(one)) && is_set(parent.get(other)) {
        reject(problems, parent.get(other), &format!("`{one}` and `{other}` are mutually exclusive"));
    }
}

fn is_set(node: &Node) -> bool {
    node.set_text().is_some() || node.children().next().is_some()
}

fn ignition(spec: &Node, problems: &mut Problems) {
    let mut refuse = |list: &str, field: &str, is_refused: fn(&Node) -> bool, what: &str| {
        for node in spec.at(list).items().iter().map(|item| item.get(field)).filter(|node| is_refused(node)) {
            reject(problems, node, &format!("Ignition does not support {what}"));
        }
    };
    refuse("files", "encoding", |node| node.text_or("").starts_with("gzip"), "gzip encoding");
    refuse("users", "inactive", |node| node.boolean() == Some(true), "inactive users");
    refuse("diskSetup.partitions", "tableType", |node| node.is("mbr"), "`mbr` tables");
    refuse("diskSetup.filesystems", "replaceFS", is_set, "`replaceFS`");
    refuse("diskSetup.filesystems", "partition", is_set, "`partition`");
    if is_set(spec.get("bootCommands")) {
        reject(problems, spec.get("bootCommands"), "Ignition does not support `bootCommands`");
    }
}
