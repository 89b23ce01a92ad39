//! Edits the args: the `--oidc-*` flags go, and `--authentication-config` comes, with its gate if it needs one.

use super::servers::{Server, is_oidc, oidc_flags};
use super::{ALPHA_MINOR, FLAG, Refusable, Rewrite, UNSUPPORTED_LAYOUT};
use crate::base::{Order, Span, go};
use crate::model::Site;
use crate::syntax::Node;
use crate::syntax::edit::spell::{self, list, map, string};
use crate::syntax::edit::{Departure, Edit, Text, pair};

pub const GATES: &str = "feature-gates";
const GATE: &str = "StructuredAuthenticationConfiguration";

/// A flag's entry or item, and the collection that it is in.
#[derive(Clone, Copy)]
struct Place<'a> {
    args: &'a Node,
    flag: &'a Node,
    /// What has `args` as a field.
    section: &'a Node,
}

impl<'a> Place<'a> {
    fn of(site: &Site<'a>) -> Refusable<Self> {
        let level = site.flag_level();
        let (args, flag) = site.up(level + 1).zip(site.up(level)).ok_or(UNSUPPORTED_LAYOUT)?;
        Ok(Self { args, flag, section: site.up(level + 2).unwrap_or(Node::MISSING) })
    }

    /// New flags, in the form of this one.
    fn alike(self, flags: &[(&str, String)]) -> Node {
        let flags = flags.iter().map(|(name, value)| (*name, value.as_str()));
        match (self.args.is_list(), self.flag.text()) {
            (true, None) => list(flags.map(|(name, value)| pair(name, value))),
            (true, Some(text)) => {
                let dashes = if text.starts_with('-') { "--" } else { "" };
                list(flags.map(|(name, value)| string(&format!("{dashes}{name}={value}"))))
            }
            (false, _) if self.flag.is_list() => {
                map(flags.map(|(name, value)| (name, list([string(value)]))))
            }
            (false, _) => map(flags.map(|(name, value)| (name, string(value)))),
        }
    }
}

pub fn replace(server: &Server, path: &str, rewrite: &mut Rewrite) -> Refusable<()> {
    let mut added = vec![(FLAG, path.to_owned())];
    if server.target.minor() == ALPHA_MINOR {
        added.extend(enable_gate(server, rewrite)?.map(|gates| (GATES, gates)));
    }
    // k3s and RKE2 drop this default once there is a file, which would turn anonymous requests on. A wrapper's entry stays.
    let anonymous =
        server.line.last("anonymous-auth").filter(|one| !one.arg.is_own() && one.arg.added_by.is_none());
    if let Some(one) = anonymous.filter(|_| server.line.invocation.setup.home.is_some()) {
        added.push(("anonymous-auth", one.value.to_owned()));
        rewrite
            .notes
            .push("`anonymous-auth` is added, because the default no longer applies with a file".to_owned());
    }
    let (text, issuer) = (server.site.text, Place::of(&server.site)?);
    let (mut old, new) = (take_old(server, rewrite)?, issuer.alike(&added));
    let additions = if text.is_hcl || text.is_flow(issuer.args) {
        // Taking the last one's place keeps the commas right.
        let last = old.iter().rposition(|place| std::ptr::eq(place.args, issuer.args));
        vec![overwrite(text, old.remove(last.ok_or(UNSUPPORTED_LAYOUT)?), &new)]
    } else {
        text.add(issuer.args, &new).ok_or(UNSUPPORTED_LAYOUT)?
    };
    for neighbours in old.chunk_by(|a, b| std::ptr::eq(a.args, b.args)) {
        let Place { args, section, .. } = neighbours[0];
        // Such as RKE's `extra_args_array`, if it has no other flags.
        let is_emptied = !std::ptr::eq(args, issuer.args) && neighbours.len() == args.children().count();
        let deletions: Option<Vec<Edit>> = match is_emptied {
            true => text.delete(section, args).map(|edit| vec![edit]),
            false => neighbours.iter().map(|place| text.delete(args, place.flag)).collect(),
        };
        rewrite.edits.extend(deletions.ok_or(UNSUPPORTED_LAYOUT)?);
    }
    rewrite.edits.extend(additions);
    Ok(())
}

/// The places of all `--oidc-*` flags in the order of the text. Declares the names and the values without effect.
fn take_old<'a>(server: &Server<'a>, rewrite: &mut Rewrite) -> Refusable<Vec<Place<'a>>> {
    let (line, mut spans) = (&server.line, Vec::new());
    for one in oidc_flags(line) {
        spans.push(one.arg.name_span);
        // In a Pod, the value may be the next item.
        spans.extend((one.value_span != one.arg.value_span).then_some(one.value_span));
        let is_replaced = !matches!(&*one.name, "oidc-required-claim" | "oidc-signing-algs")
            && line.last(&one.name).is_some_and(|last| last.value != one.value);
        if is_replaced {
            rewrite.departures.push(Departure::gone(one.value_span, "a later value replaces it"));
        }
        rewrite.departures.push(Departure::respelt(name_of(server.site.text, one.arg.name_span, &one.name)));
    }
    let ignored = line.invocation.dropped.iter().chain(&line.invocation.overridden);
    for arg in ignored.map(|dropped| &dropped.arg).filter(|arg| is_oidc(arg.name())) {
        spans.push(arg.name_span);
        rewrite.departures.push(Departure::respelt(arg.name_span));
        rewrite.departures.push(Departure::gone(arg.value_span, "it never reached kube-apiserver"));
    }
    spans.order();
    spans.dedup();
    spans.into_iter().map(|span| Place::of(&server.site_at(span)?)).collect()
}

/// In a Pod, a flag's span includes its value.
fn name_of(text: Text, flag: Span, name: &str) -> Span {
    text.of(flag).find(name).map_or(flag, |at| Span::new(flag.start, flag.start + at + name.len()))
}

fn overwrite(text: Text, Place { args, flag, .. }: Place, new: &Node) -> Edit {
    let span = Span::new(if args.is_list() { flag.span.start } else { flag.key.start }, text.end(flag));
    let written = if text.is_hcl {
        let lead = text.lead(span.start);
        let separator = if lead.trim().is_empty() { format!("\n{lead}") } else { ", ".to_owned() };
        let entries = new.entries().iter();
        let entries = entries
            .map(|entry| format!("{} = {}", spell::hcl(&entry.name), spell::hcl(entry.node.text_or(""))));
        entries.collect::<Vec<_>>().join(&separator)
    } else {
        let flow = spell::flow(new);
        flow[1..flow.len() - 1].to_owned()
    };
    text.replace(span, &written)
}

/// Adds the gate to the user's `--feature-gates`, or returns the value of a new one.
fn enable_gate(server: &Server, rewrite: &mut Rewrite) -> Refusable<Option<String>> {
    let settings = server.filled.all(GATES).flat_map(|one| one.pairs());
    match settings.rev().find(|(name, _)| name == GATE) {
        Some((_, value)) if value.as_deref().and_then(go::boolean) == Some(true) => {
            return Ok(None);
        }
        Some(_) => {
            return Err(format!("the file needs the feature gate `{GATE}`, which the input turns off"));
        }
        None => {}
    }
    rewrite
        .notes
        .push(format!("the file is alpha in 1.{ALPHA_MINOR}, so the feature gate `{GATE}` is turned on"));
    let Some(gates) = server.line.set(GATES) else { return Ok(Some(format!("{GATE}=true"))) };
    let value = format!("{},{GATE}=true", gates.value.trim_end_matches(','));
    if !gates.is_written() {
        return Ok(Some(value));
    }
    let is_whole_flag = gates.value_span == gates.arg.name_span;
    let value = if is_whole_flag { format!("--{GATES}={value}") } else { value };
    let edit = server.site.text.set_scalar(gates.value_span, &value).filter(|_| gates.is_known);
    rewrite.edits.push(edit.ok_or_else(|| format!("add `{GATE}=true` to `--{GATES}` first"))?);
    Ok(None)
}
