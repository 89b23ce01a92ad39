//! Offers from the schema: fields, enums and booleans.

use super::header;
use super::offer::{Blank, Form, Item, Offer};
use super::outline::{Role, is_alias};
use super::place::{Place, Step};
use super::scope::Scope;
use crate::catalog;
use crate::model::Options;
use crate::schema::{Field, Shape, Type};
use crate::syntax::{EntryForm, Node};

pub fn offers(place: &Place) -> Option<Vec<Offer>> {
    let scope = place.scope?;
    let mut offers = Vec::new();
    if let Some((map, item)) = place.map() {
        match map.of?.shape {
            Shape::Object(_) if place.is_atop_fragment && !has_own_flags(&scope, map) => {}
            Shape::Object(object) => offers = keys(place, &scope, object, map, item),
            Shape::Map(_) if map.name == "featureGates" => offers = own_gates(place, &scope),
            _ => {}
        }
    }
    if !place.slot.is_key() {
        let (value, item) = place.open_value();
        if matches!(value.of?.shape, Shape::Bool) {
            offers = booleans(None);
        }
        for choice in value.of?.choices().into_iter().filter(|choice| !choice.is_empty()) {
            let is_listed =
                item == Item::This && place.step(1).node.items().iter().any(|other| other.is(choice));
            let is_valid = scope.is_certain && (!is_listed || value.node.is(choice));
            offers.push(Offer::new(choice, is_valid.then_some(Form::Text(item))));
        }
    }
    (!offers.is_empty()).then_some(offers)
}

/// Whether the flags in a section are those of its component. If not, a fragment is not this section.
fn has_own_flags(scope: &Scope, section: Step) -> bool {
    section.node.entries().iter().all(|entry| scope.fits(section.name, &entry.name, &entry.node, Type::ANY))
}

/// `lock` is the only value that a locked feature gate takes.
pub fn booleans(lock: Option<bool>) -> Vec<Offer> {
    let offer = |label, value: bool| Offer::new(label, (lock != Some(!value)).then_some(Form::Boolean));
    vec![offer("true", true), offer("false", false)]
}

fn keys(place: &Place, scope: &Scope, object: &str, map: Step, item: Item) -> Vec<Offer> {
    let mut offers = Vec::new();
    for field in scope.schema.fields(object) {
        // A field whose type has changed has a row for each.
        if scope.field(object, field.name).is_some_and(|chosen| std::ptr::eq(chosen, field)) {
            let form = Form::Key { blank: blank_of(place, field, map), item };
            let offer = Offer::new(field.name, is_valid(place, scope, field, map).then_some(form));
            offers.push(Offer { facts: facts(scope, field), ..offer });
        }
    }
    offers
}

fn blank_of(place: &Place, field: &Field, map: Step) -> Blank {
    let is_flag_value = field.name == "value" && Place::has_key(map.node, "name");
    // The lines below a new key may be its value already.
    let needs_value =
        place.scope.is_some_and(|scope| scope.kind.hints.rejects_null) && place.step(0).node.is_null();
    match Blank::of(&field.of) {
        _ if needs_value => Blank::filled(&field.of),
        Blank::Text if is_flag_value => Blank::Quoted,
        blank => blank,
    }
}

fn is_valid(place: &Place, scope: &Scope, field: &Field, map: Step) -> bool {
    let is_taken = field.of.block() != Some(true) && place.siblings.contains(field.name);
    if is_taken || !scope.is_certain || !scope.has(field) {
        return false;
    }
    if place.typing.as_ref().is_some_and(|typing| !(typing.document.kind.hints.has_field)(typing, field.name))
    {
        return false;
    }
    // A key that is renamed keeps its value.
    let own = place.step(0);
    let holds_documents =
        !(scope.kind.hints.inner_kinds)(field.name, scope.minor, &Options::default()).is_empty();
    match place.slot.role {
        Role::Key if field.of.block().is_some() != (own.form == EntryForm::Block) => false,
        Role::Key if own.name == field.name => true,
        // Text on the lines below is the rest of something else, such as a `|` string.
        Role::BareKey if !own.node.is_null() && own.node.text().is_some() => false,
        Role::BareKey if !own.node.is_null() && place.cursor.parts_key_from_value() => false,
        // Another field's text may not be YAML.
        Role::Key if holds_documents && !own.node.is_null() && !field.name.starts_with(own.name) => false,
        // A header has only one right value.
        Role::Key | Role::BareKey if place.steps.len() == 2 && header::KEYS.contains(&field.name) => {
            own.node.is_null()
                || own.node.is(if field.name == "kind" { map.name } else { scope.version.name })
        }
        // Nothing says whether the value would mean anything under the new key.
        Role::Key | Role::BareKey
            if has_alias(own.node)
                || !own.node.is_null() && matches!(field.of.shape, Shape::Any | Shape::Embedded) =>
        {
            own.name == field.name
        }
        Role::Key | Role::BareKey => scope.fits(map.name, field.name, own.node, &field.of),
        Role::Value | Role::Open => true,
    }
}

fn has_alias(node: &Node) -> bool {
    is_alias(node) || node.children().any(has_alias)
}

fn facts(scope: &Scope, field: &Field) -> Vec<String> {
    let mut facts = vec![field.of.shape.noun().replace('`', "")];
    if field.of.is_required() {
        facts.push("required".to_owned());
    }
    let (first, last) = (field.releases.first(), field.releases.last());
    if let Some((installer, _)) = scope.own_release {
        let is_limited = field.releases != catalog::Releases::ALL;
        facts.extend(is_limited.then(|| format!("in {installer} 1.{first} to 1.{last}")));
        return facts;
    }
    if first > catalog::oldest_measured() {
        facts.push(format!("from 1.{first}"));
    }
    if last < catalog::newest_measured() {
        facts.push(format!("up to 1.{last}"));
    }
    facts
}

fn own_gates(place: &Place, scope: &Scope) -> Vec<Offer> {
    let mut offers = Vec::new();
    for (name, releases) in scope.kind.hints.own_gates {
        let is_valid = scope.is_certain && releases.contains(&scope.minor) && place.takes_key(name);
        let mut facts = vec!["kubeadm's own feature gate".to_owned()];
        if *releases.start() > catalog::oldest_measured() {
            facts.push(format!("from 1.{}", releases.start()));
        }
        if *releases.end() < catalog::NEWEST_DOCUMENTED {
            facts.push(format!("up to 1.{}", releases.end()));
        }
        let form = Form::Key { blank: Blank::Boolean, item: Item::No };
        offers.push(Offer { facts, ..Offer::new(name, is_valid.then_some(form)) });
    }
    offers
}
