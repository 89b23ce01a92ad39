//! Checks and renders the machines that the input's files and commands describe.

use super::config::Config;
use super::hosts::{self, Host};
use super::kinds::{self, COMMAND};
use super::machine::Machine;
use super::release::{Distribution, RELEASES, Release};
use crate::diagnostic::{Code, Problems, UncheckedKind};
use crate::model::{Checked, Context, Document, ReadAs, Rendered};
use crate::syntax::Node;

pub fn all(documents: &[&Document], context: &mut Context) -> Rendered {
    let hosts = hosts::all(documents, &context.sources);
    let named = (!hosts.is_empty()).then(|| named_in_input(context)).flatten();
    let mut rendered = Rendered::default();
    for (index, host) in hosts.iter().enumerate() {
        let commands = host.commands.iter().map(|command| &command.root);
        let roots: Vec<&Node> = host.files.iter().map(|file| &file.root).chain(commands).collect();
        if !context.may_render(&roots) {
            break;
        }
        let release = release_of(host, named, context);
        let mut machine = Machine::new(read(host, release, &mut context.problems), roots[0].key);
        if hosts.len() > 1 {
            let name =
                machine.config.text("node-name").map_or(format!("machine {}", index + 1), str::to_owned);
            (machine.group, machine.entry.name) = (Some(name.clone()), Some(name));
        }
        rendered.checked.extend(host.documents().map(|document| checked(document, release)));
        rendered.append(machine.install(context));
    }
    rendered
}

/// The program whose folder or version suffix is anywhere in the input.
pub fn named_in_input(context: &Context) -> Option<Distribution> {
    context.sources.files().iter().find_map(|file| kinds::owner_of(file.source.text()))
}

fn release_of(host: &Host, named: Option<Distribution>, context: &mut Context) -> Release {
    let distribution = host.distribution(context.options, named).unwrap_or_else(|| {
        let place = host.documents().next().map_or(Node::MISSING.key, Document::place);
        let message = "this is read as k3s's `config.yaml`, but it could be RKE2's, whose flags differ";
        let problem = context.problems.add(Code::Fragment, place, message);
        problem.help("choose `k3s` or `rke2` with `--as`, or under \"Read as\" on the page");
        Distribution::K3s
    });
    let target = context.target_up_to(host.field("version"), *RELEASES.end());
    Release { distribution, role: host.role(distribution), target }
}

fn report_misnamed(document: &Document, release: Release, problems: &mut Problems) {
    let path = document.path.as_deref().unwrap_or_default();
    if path.ends_with(&format!("etc/rancher/{}/config.yml", release.distribution.program())) {
        let message = format!("{} reads `config.yaml`, so this file has no effect", release.distribution);
        problems
            .add(Code::IgnoredField, document.place(), message)
            .help("rename it, or name it with `--config`");
    }
}

fn read(host: &Host, release: Release, problems: &mut Problems) -> Config {
    let mut config = Config::new(release);
    config.is_partial = host.documents().any(|document| document.partial);
    for file in &host.files {
        if file.is_unread {
            let message = format!(
                "this document has no effect, because {} reads only the first one in a file",
                release.distribution
            );
            problems
                .add(Code::IgnoredField, file.document.place(), message)
                .help("remove the `---` above it");
        } else {
            config.read_file(&file.root, problems);
        }
    }
    config.read_options(host.field("words").items(), problems);
    config.read_variables(host.field("variables"), problems);
    let lacks_main_file = host.files.iter().all(|file| !file.drop_in.is_empty());
    let named = config.set("config").map(|item| item.key);
    for file in host.files.iter().filter(|_| named.is_none()) {
        report_misnamed(file.document, release, problems);
    }
    if let Some(place) =
        named.or(host.files.first().map(|file| file.document.place())).filter(|_| lacks_main_file)
    {
        problems.not_checked(
            UncheckedKind::File,
            place,
            "the machine's `config.yaml`, which is not in the input",
        );
        config.is_partial = true;
    }
    config
}

pub fn checked(document: &Document, release: Release) -> Checked {
    let what = if document.is(&COMMAND) { "command" } else { "config.yaml" };
    let name = format!("{} {} {what}", release.distribution, release.role.command());
    let read_as = if release.is_rke2() { ReadAs::Rke2 } else { ReadAs::K3s };
    Checked { name, read_as: Some(read_as), ..Checked::new(document, release.target) }
}
