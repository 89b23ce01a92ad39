//! Offers for `apiVersion` and `kind`.

use super::offer::{Blank, Form, Item, Offer};
use super::outline::{Layout, Role};
use super::place::Place;
use super::scope::Scope;
use crate::catalog;
use crate::model::{Kind, Options, api_version, header};
use crate::pipeline::formats;
use crate::schema::Field;
use crate::syntax::Node;

pub const KEYS: [&str; 2] = ["apiVersion", "kind"];

pub fn offers(place: &Place, file: &str) -> Option<Vec<Offer>> {
    let root = place.steps.first()?.node;
    let is_bare = place.scope.is_some_and(|scope| !scope.kind.has_header());
    // The name of a patch file already says what it is.
    let is_patch = formats::kinds().any(|kind| kind.is_named(file));
    if is_bare || is_patch || place.slot.layout == Layout::HclBody {
        return None;
    }
    match &place.steps[..] {
        [_, field] if !place.slot.is_key() && KEYS.contains(&field.name) => {
            Some(values(place, root, field.name))
        }
        _ if place.scope.is_some() || place.is_in_free_field => None,
        _ if place.cursor.around(&place.slot.token.content) != ("", "") => None,
        [_] if place.slot.role == Role::Open => {
            let mut offers = keys(root);
            for (kind, version) in all_versions() {
                if is_usable(place, kind, version) {
                    let facts = vec![version.name.to_owned()];
                    offers.push(Offer { facts, ..Offer::new(kind.name, Some(Form::Header(version.name))) });
                }
            }
            Some(offers)
        }
        [_, _] if place.slot.is_key() && place.step(0).node.is_null() && is_blank(root) => Some(keys(root)),
        _ => None,
    }
}

/// Whether a document has nothing but the cursor's key and a part of a header.
fn is_blank(root: &Node) -> bool {
    root.entries().iter().all(|entry| KEYS.contains(&&*entry.name) || !Place::has_key(root, &entry.name))
}

fn keys(root: &Node) -> Vec<Offer> {
    let form = Form::Key { blank: Blank::Text, item: Item::No };
    KEYS.map(|key| Offer::new(key, (!Place::has_key(root, key)).then_some(form))).into()
}

/// Offers the values that agree with the other half of the header, and with the rest of the document.
fn values(place: &Place, root: &Node, key: &str) -> Vec<Offer> {
    let is_kind = key == "kind";
    let field = header(root, if is_kind { "apiVersion" } else { "kind" });
    let other = field.known_text();
    // A release that is only assumed follows the header.
    let is_any_release = place.release.is_assumed && place.expected.is_empty();
    let mut offers: Vec<Offer> = Vec::new();
    for (kind, version) in all_versions() {
        let (label, partner) = if is_kind { (kind.name, version.name) } else { (version.name, kind.name) };
        if other.is_some_and(|other| other != partner) {
            continue;
        }
        // Kinds without a group have no default version to fall back on.
        let lacks_version = is_kind && field.is("") && kind.group.is_empty();
        let is_valid = !lacks_version
            && (is_any_release || is_usable(place, kind, version))
            && Scope::of(kind, root, place.release.minor).is_some_and(|scope| {
                scope.fits("", kind.name, root, &version.of) && fits_embedded(&scope, root)
            });
        let facts = vec![if is_kind { kind.group.to_owned() } else { readers(kind, version) }];
        let offer = Offer { facts, ..Offer::new(label, is_valid.then_some(Form::Text(Item::No))) };
        match offers.iter_mut().find(|earlier| earlier.label == label) {
            Some(earlier) if earlier.form.is_none() => *earlier = offer,
            Some(_) => {}
            None => offers.push(offer),
        }
    }
    offers
}

/// Whether each embedded document suits what this kind has in its field.
fn fits_embedded(scope: &Scope, root: &Node) -> bool {
    root.entries().iter().filter(|entry| entry.node.is_map()).all(|entry| {
        let expected = (scope.kind.hints.inner_kinds)(&entry.name, scope.minor, &Options::default());
        let inner = Scope::of_inner(&entry.node, &expected, scope.minor).filter(|_| !expected.is_empty());
        inner.is_none_or(|inner| inner.fits("", inner.kind.name, &entry.node, &inner.version.of))
    })
}

/// Each kind that has a header, with each of its versions, newest first.
fn all_versions() -> Vec<(&'static Kind, &'static Field)> {
    let mut all = Vec::new();
    for kind in formats::kinds().filter(|kind| kind.has_header()) {
        for version in kind.schema.map_or(&[][..], |schema| schema.versions(kind.name)).iter().rev() {
            all.push((kind, version));
        }
    }
    all
}

fn is_usable(place: &Place, kind: &'static Kind, version: &'static Field) -> bool {
    let is_expected = place.expected.is_empty() || place.expected.contains(&(kind, version.name));
    is_expected && api_version::is_readable(kind, version, place.release.minor)
}

fn readers(kind: &Kind, version: &Field) -> String {
    let known = catalog::oldest_measured()..=catalog::NEWEST_DOCUMENTED;
    let mut minors = known.filter(|minor| api_version::is_readable(kind, version, *minor));
    let first = minors.next().unwrap_or_default();
    format!("for Kubernetes 1.{first} to 1.{}", minors.next_back().unwrap_or(first))
}
