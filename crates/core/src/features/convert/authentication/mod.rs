//! Turns `--oidc-*` flags into an AuthenticationConfiguration, with the flag, the file and the mount that it needs.

mod args;
mod certificate;
mod document;
mod servers;
mod verify;

use std::collections::HashMap;

use crate::base::Source;
use crate::catalog::VersionSource;
use crate::diagnostic::wording::quote;
use crate::installers;
use crate::model::{Options, Volume};
use crate::pipeline::{self, Analysis};
use crate::syntax::edit::{Departure, Edit};
use crate::syntax::placeholder;
use servers::Server;

const FLAG: &str = "authentication-config";
/// A whole folder is mounted, so that kube-apiserver sees the file when it is replaced.
const FOLDER: &str = "/etc/kubernetes/authentication";
/// The first release with `--authentication-config`. It needs a gate, and accepts only RS256 with the file.
const ALPHA_MINOR: u16 = 29;

const OIDC_FLAGS: [&str; 9] = [
    "oidc-ca-file",
    "oidc-client-id",
    "oidc-groups-claim",
    "oidc-groups-prefix",
    "oidc-issuer-url",
    "oidc-required-claim",
    "oidc-signing-algs",
    "oidc-username-claim",
    "oidc-username-prefix",
];

const UNSUPPORTED_LAYOUT: &str = "the `--oidc-*` flags can't be replaced safely because of how they are written, \
    such as in a script, an expression or a shared YAML anchor";

/// The reason completes "Can't convert this config: …".
type Refusable<T> = Result<T, String>;

#[derive(Default)]
pub struct Rewrite {
    pub edits: Vec<Edit>,
    pub departures: Vec<Departure>,
    pub files: Vec<Source>,
    pub notes: Vec<String>,
}

/// Rewrites the first of the sources. `before` is their analysis.
pub fn plan(sources: &[Source], options: &Options, before: &Analysis) -> Refusable<Rewrite> {
    refuse_patches(before)?;
    let unfilled = with_variables_unfilled(options, before);
    let written = pipeline::run_as_written(sources, &unfilled, before.assumed_minor());
    let servers = servers::all(sources[0].text(), before, &written)?;
    let (mut rewrite, mut file_names) = (Rewrite::default(), HashMap::new());
    for server in &servers {
        let content = document::write(server, &written, &mut rewrite)?;
        let path = format!("{FOLDER}/{}", file_name(server, &content, &mut file_names, sources));
        args::replace(server, &path, &mut rewrite)?;
        provide_file(server, &path, &content, &mut rewrite)?;
        rewrite.notes.extend(doubts(server).map(str::to_owned));
    }
    verify::check(sources, options, before, &mut rewrite)?;
    Ok(rewrite)
}

/// A patch counts even if it is switched off, because kube-apiserver would not start once it is on.
fn refuse_patches(before: &Analysis) -> Refusable<()> {
    let mut patches = before.checked.iter().flat_map(|checked| {
        installers::ALL.iter().filter_map(|installer| installer.patch_naming(&checked.document, &OIDC_FLAGS))
    });
    match patches.next() {
        Some(patch) => Err(format!(
            "{patch} sets `--oidc-*` flags, which can differ for each cluster; \
             change it by hand, so that it adds the file, its volume and `--{FLAG}`"
        )),
        None => Ok(()),
    }
}

/// Terraform's variables are evaluated, so each is given its own name as its value.
fn with_variables_unfilled(options: &Options, before: &Analysis) -> Options {
    let variables = before.variables.iter().map(|(name, ..)| (name.clone(), format!("${{var.{name}}}")));
    Options { variables: variables.collect(), ..options.clone() }
}

/// Files that are written next to the config need a name for each content, which no source has.
fn file_name(
    server: &Server,
    content: &str,
    names: &mut HashMap<String, String>,
    sources: &[Source],
) -> String {
    let mut name = format!("{FLAG}.yaml");
    if server.node_setup().is_some() {
        return name;
    }
    for number in 2.. {
        if !names.values().any(|taken| *taken == name)
            && sources[1..].iter().all(|source| source.base_name() != name)
        {
            break;
        }
        name = format!("{FLAG}-{number}.yaml");
    }
    names.entry(content.to_owned()).or_insert(name).clone()
}

fn provide_file(server: &Server, path: &str, content: &str, rewrite: &mut Rewrite) -> Refusable<()> {
    let invocation = server.line.invocation;
    let mut name = FLAG.to_owned();
    while invocation.mounts.iter().flatten().any(|mount| mount.name == name) {
        name += "-2";
    }
    let volume = Volume {
        invocation,
        wanted: path,
        path: FOLDER,
        name: &name,
        path_type: "DirectoryOrCreate",
        is_output: false,
    };
    let installer = installers::by_id(invocation.installer).ok_or(UNSUPPORTED_LAYOUT)?;
    let plan = installer.plan_file(&volume, content, &server.site)?;
    rewrite.edits.extend(plan.edits);
    if let Some(file) = plan.file.filter(|file| !rewrite.files.contains(file)) {
        if placeholder::is_in(content) {
            let name = quote(file.name());
            rewrite
                .notes
                .push(format!("{name} has variables; fill them in, because kube-apiserver does not"));
        }
        rewrite.files.push(file);
    }
    Ok(())
}

fn doubts(server: &Server) -> impl Iterator<Item = &'static str> {
    let unseen = "the input may not show every flag; kube-apiserver will not start if an `--oidc-*` flag is still \
        set elsewhere, and that flag's setting belongs in the file";
    let assumed = "the input names no Kubernetes version, so the file is written for 1.30 and later";
    [(!server.line.shows_all_args, unseen), (server.target.source == VersionSource::Assumed, assumed)]
        .into_iter()
        .filter_map(|(applies, note)| applies.then_some(note))
}
