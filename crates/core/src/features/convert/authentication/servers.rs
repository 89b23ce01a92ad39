//! Finds the API servers that have `--oidc-*` flags, and refuses those whose flags have no clear meaning.

use std::collections::HashMap;

use super::{ALPHA_MINOR, FLAG, Refusable, UNSUPPORTED_LAYOUT};
use crate::base::{Component, Order, Span};
use crate::catalog::Target;
use crate::diagnostic::wording::quote;
use crate::model::{Checked, CommandLine, FlagUse, Invocation, NodeSetup, Site};
use crate::pipeline::Analysis;

/// The API servers that share one set of written flags.
pub struct Server<'a> {
    /// With variables as they are written.
    pub line: CommandLine<'a>,
    /// With the variables' values or defaults.
    pub filled: CommandLine<'a>,
    /// The oldest release that gets these flags.
    pub target: Target,
    /// Where the issuer's flag is.
    pub site: Site<'a>,
}

impl<'a> Server<'a> {
    pub fn node_setup(&self) -> Option<NodeSetup> {
        (self.site.document.kind.node_setup)(self.site.document)
    }

    pub fn site_at(&self, span: Span) -> Refusable<Site<'a>> {
        site_at(self.site.checked, self.site.text.raw, span)
    }
}

pub fn is_oidc(flag: &str) -> bool {
    flag.starts_with("oidc-")
}

pub fn oidc_flags<'l, 'a>(line: &'l CommandLine<'a>) -> impl Iterator<Item = &'l FlagUse<'a>> {
    line.uses.iter().filter(|one| is_oidc(&one.name))
}

pub fn all<'a>(text: &'a str, before: &'a Analysis, written: &'a Analysis) -> Refusable<Vec<Server<'a>>> {
    let mut oldest: HashMap<Vec<usize>, CommandLine> = HashMap::new();
    for line in with_oidc(&before.invocations, text) {
        check(&line)?;
        let is_oldest =
            |other: &CommandLine| line.invocation.target.minor() < other.invocation.target.minor();
        if oldest.get(&places(&line)).is_none_or(is_oldest) {
            oldest.insert(places(&line), line);
        }
    }
    if oldest.is_empty() {
        let input = if before.sources.files().len() > 1 { "this file" } else { "the input" };
        return Err(format!("no `--oidc-*` flag of {input} reaches kube-apiserver"));
    }
    let mut servers = Vec::new();
    for line in with_oidc(&written.invocations, text) {
        let Some(filled) = oldest.remove(&places(&line)) else { continue };
        let issuer = line.last("oidc-issuer-url").ok_or(UNSUPPORTED_LAYOUT)?;
        let site = site_at(&written.checked, text, issuer.arg.name_span)?;
        servers.push(Server { target: filled.invocation.target, line, filled, site });
    }
    if oldest.is_empty() { Ok(servers) } else { Err(UNSUPPORTED_LAYOUT.to_owned()) }
}

/// Whether the text that is converted, and not only another file, gives it `--oidc-*` flags.
pub fn has_oidc_in(line: &CommandLine, text: &str) -> bool {
    oidc_flags(line).any(|one| one.arg.name_span.is_none() || one.arg.name_span.start <= text.len())
}

fn with_oidc<'a>(invocations: &'a [Invocation], text: &str) -> impl Iterator<Item = CommandLine<'a>> {
    let servers = invocations.iter().filter(|one| one.program.component == Component::ApiServer);
    servers.map(CommandLine::parse).filter(|line| has_oidc_in(line, text))
}

/// Identifies a set of flags, whatever their order and their variables.
fn places(line: &CommandLine) -> Vec<usize> {
    let mut starts: Vec<usize> = oidc_flags(line).map(|one| one.arg.name_span.start).collect();
    starts.order();
    starts
}

fn check(line: &CommandLine) -> Refusable<()> {
    let minor = line.invocation.target.minor();
    let is_meant_as_oidc = |name: &str| name.trim_start_matches('-').starts_with("oidc");
    let missing = ["oidc-issuer-url", "oidc-client-id"].into_iter().find(|flag| line.set(flag).is_none());
    Err(if minor < ALPHA_MINOR {
        format!("kube-apiserver 1.{minor} has no `--{FLAG}`; upgrade to 1.{ALPHA_MINOR} or later first")
    } else if line.invocation.is_command_line {
        "a command line can't be edited; convert the config or the Pod that it comes from".to_owned()
    } else if line.last(FLAG).is_some() {
        format!(
            "`--{FLAG}` is already set; add the issuer to its file by hand, and delete the `--oidc-*` flags"
        )
    } else if let Some((arg, _)) = line.bad_args.iter().find(|(arg, _)| is_meant_as_oidc(arg.name())) {
        format!("kube-apiserver can't read the flag {}; correct it first", quote(arg.name()))
    } else if let Some(flag) = missing {
        format!("the file needs the value of `--{flag}`, which the input does not set")
    } else if let Some(one) = oidc_flags(line).find(|one| !one.is_written()) {
        format!("a patch sets `--{}`; move it to the other flags first", one.name)
    } else {
        return Ok(());
    })
}

/// Looks in the enclosing document first, so that the work does not grow with the number of documents.
fn site_at<'a>(checked: &'a [Checked], text: &'a str, span: Span) -> Refusable<Site<'a>> {
    let mut enclosing = checked.chunks(1).rev().filter(|one| one[0].document.root.span.contains(span));
    let site = enclosing.find_map(|one| Site::at(one, text, span)).or_else(|| Site::at(checked, text, span));
    Ok(Site { checked, ..site.ok_or(UNSUPPORTED_LAYOUT)? })
}
