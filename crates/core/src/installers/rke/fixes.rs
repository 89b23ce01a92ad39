//! The edits that fixes make to a service, in YAML or in HCL.

use crate::model::{Arg, Plan, Repeats, Site, Volume};
use crate::syntax::Node;
use crate::syntax::edit::hcl_value;
use crate::syntax::edit::spell::{list, map, string};

pub fn extra_bind(volume: &Volume, site: &Site) -> Option<Plan> {
    let bind = string(&format!("{0}:{0}", volume.path));
    Some(Plan::new("", site.text.add(service_of(site)?, &map([("extra_binds", list([bind]))]))?))
}

pub fn keep_all(repeats: &Repeats) -> Vec<Plan> {
    let uses_array = repeats.entries.iter().any(|arg| is_in_array(repeats, arg));
    [if uses_array { None } else { repeats.joined("") }, map_and_array(repeats)]
        .into_iter()
        .flatten()
        .collect()
}

fn service_of<'a>(site: &Site<'a>) -> Option<&'a Node> {
    site.path
        .iter()
        .copied()
        .rfind(|node| node.entries().iter().any(|entry| entry.name.starts_with("extra_args")))
}

fn is_in_array(repeats: &Repeats, arg: &Arg) -> bool {
    repeats.site_of(arg).is_some_and(|site| {
        site.up(0).is_some_and(Node::is_list) || site.text.is_hcl && site.flag_level() == 1
    })
}

/// RKE emits the map's entry first, and the array after it.
fn map_and_array(repeats: &Repeats) -> Option<Plan> {
    let text = repeats.site.text;
    let service = service_of(repeats.site)?;
    let (in_array, in_map): (Vec<&Arg>, Vec<&Arg>) =
        repeats.entries.iter().partition(|arg| is_in_array(repeats, arg));
    let (first, rest) = (&repeats.values[0], list(repeats.values[1..].iter().map(|value| string(value))));
    let (mut edits, mut additions) = (repeats.delete(in_map.get(1..).unwrap_or_default())?, Vec::new());
    match in_map.first() {
        Some(kept) => {
            edits.extend((kept.value() != first).then(|| text.set_scalar(kept.value_span, first)).flatten())
        }
        None => additions.push(("extra_args", map([(repeats.name, string(first))]))),
    }
    match in_array.first().and_then(|arg| repeats.site_of(arg)) {
        Some(site) if text.is_hcl => {
            edits.push(text.replace(site.up(1)?.get("value").span, &hcl_value(&rest)))
        }
        Some(site) => edits.push(text.rewrite(site.up(0)?, &rest)),
        // No release of the provider supports this block, so don't add one.
        None if text.is_hcl => return None,
        None => additions.push(("extra_args_array", map([(repeats.name, rest)]))),
    }
    edits.extend(text.add(service, &map(additions))?);
    Some(Plan::new("with the first in the map and the rest in the array", edits))
}
