//! Offers within a field of flags or feature gates, which is a map, a list of pairs, or HCL blocks.

use std::collections::HashSet;

use super::entry::Entry;
use super::fields;
use super::names::{self, FlagValue};
use super::offer::{Blank, Form, Item, Offer};
use super::outline::{CURSOR, Layout, Role, is_alias};
use super::place::{Place, Step};
use crate::base::Component;
use crate::catalog::{FlagFacts, NameKind, Program};
use crate::model::Kind;
use crate::pipeline::formats;
use crate::schema::{ArgsField, ArgsForm, Shape};
use crate::syntax::scalar::Scalar;
use crate::syntax::{EntryForm, Node};

pub fn offers(place: &Place) -> Option<Vec<Offer>> {
    // The field's own key is not inside it.
    let nearest = usize::from(place.slot.is_key());
    let (depth, args) = (nearest..3).find_map(|depth| Some((depth, args_at(place, depth)?)))?;
    let (program, field) = (place.release.program(args.component), place.step(depth));
    if args.form == ArgsForm::Strings {
        return in_strings(place, program, depth);
    }
    let mut flags = Flags { place, program, field, paired: HashSet::new(), sharers: Vec::new() };
    for name in field.node.items().iter().map(|pair| pair.get("name")).filter(|name| name.span != CURSOR) {
        flags.paired.insert(name.text_or(""));
    }
    if let Some(scope) = place.scope.filter(|_| !place.slot.aliases.is_empty()) {
        flags.find_sharers(scope.kind, place.steps[0].name, place.steps[0].node, None);
    }
    if depth == 1 && flags.can_become_pair() && place.is_certain() {
        return Some(flags.names(&|_| Some(Form::Pair(Item::First))));
    }
    let has_pairs = field.node.is_list() || depth == 0 && matches!(field.shape(), Some(Shape::List(_)));
    let mut offers = match args.form {
        ArgsForm::Gates => flags.in_gates(depth)?,
        _ if field.form == EntryForm::Block => flags.in_pair(depth, field.node)?,
        _ if has_pairs => flags.in_pairs(depth)?,
        _ => flags.in_map(depth, args.form)?,
    };
    // The flags of a map that should be a list, or the reverse, are only described.
    if place.step(depth.saturating_sub(1)).of.is_none() || !place.is_certain() {
        offers.iter_mut().for_each(|offer| offer.form = None);
    }
    Some(offers)
}

fn in_strings(place: &Place, program: Program, depth: usize) -> Option<Vec<Offer>> {
    let (field, owner) = (place.step(depth), place.step(depth + 1));
    // A single entry needs no list, but one on a line of its own gets a dash.
    if place.slot.is_key() || depth > usize::from(field.node.is_list()) {
        return None;
    }
    let takes_strings = |kind: &&Kind| (kind.args_at)(owner.name, field.name).is_some();
    let kind = place
        .scope
        .map(|scope| scope.kind)
        .filter(takes_strings)
        .or_else(|| formats::kinds().find(takes_strings))?;
    let others =
        field.node.items().iter().filter(|item| item.span != CURSOR).filter_map(Node::text).collect();
    let mut offers =
        Entry { kind, program, own: place.slot.token.content.clone(), others }.offers(place.cursor);
    if depth == 0 && place.slot.role == Role::Open {
        offers.iter_mut().for_each(|offer| offer.form = offer.form.map(|_| Form::FirstEntry));
    }
    Some(offers)
}

fn args_at(place: &Place, depth: usize) -> Option<ArgsField> {
    let of_kind = |kind: &Kind| (kind.args_at)(place.step(depth + 1).name, place.step(depth).name);
    // Other projects embed these sections too. `featureGates` means something different in each kind.
    let elsewhere = || formats::kinds().filter_map(of_kind).find(|args| args.form != ArgsForm::Gates);
    place.scope.and_then(|scope| of_kind(scope.kind)).or_else(elsewhere)
}

struct Flags<'a> {
    place: &'a Place<'a>,
    program: Program,
    field: Step<'a>,
    /// The names in the other pairs.
    paired: HashSet<&'a str>,
    /// The components that get the same flags through an alias.
    sharers: Vec<Component>,
}

/// `depth` is how many steps the cursor is below the field.
impl Flags<'_> {
    /// `outer` is the component whose flags `node` is among.
    fn find_sharers(&mut self, kind: &Kind, name: &str, node: &Node, outer: Option<Component>) {
        let component_at = |field: &str| (kind.args_at)(name, field).map(|args| args.component);
        if let Some(component) = outer.or(component_at(self.field.name))
            && self.place.slot.aliases.iter().any(|alias| node.is(alias))
            && !self.sharers.contains(&component)
        {
            self.sharers.push(component);
        }
        for entry in node.entries() {
            let section = component_at(self.field.name).filter(|_| &*entry.name == "<<");
            self.find_sharers(
                kind,
                &entry.name,
                &entry.node,
                outer.or(component_at(&entry.name)).or(section),
            );
        }
        for item in node.items() {
            self.find_sharers(kind, "", item, outer);
        }
    }

    fn in_gates(&self, depth: usize) -> Option<Vec<Offer>> {
        let place = self.place;
        if depth == 1 && !place.slot.is_key() {
            return Some(fields::booleans(names::lock(self.program, place.step(0).name)));
        }
        place.map().filter(|_| depth == usize::from(place.slot.is_key()))?;
        let value = place.step(0).node.boolean().filter(|_| place.slot.is_key());
        let form = |name: &str| {
            let is_locked = value.is_some_and(|on| names::lock(self.program, name) == Some(!on));
            (place.takes_key(name) && !is_locked)
                .then_some(Form::Key { blank: Blank::Boolean, item: Item::No })
        };
        Some(names::of_kind(self.program, NameKind::Gate, place.cursor.word(), &form))
    }

    fn in_map(&self, depth: usize, form: ArgsForm) -> Option<Vec<Offer>> {
        let place = self.place;
        if depth > usize::from(place.slot.is_key()) {
            return self.values(place.step(depth - 1).name);
        }
        place.map().filter(|(map, _)| map.node.is_map() || matches!(map.shape(), Some(Shape::Map(_))))?;
        let blank = if form == ArgsForm::MapOfLists { Blank::List } else { Blank::Quoted };
        Some(self.names(&|flag| place.takes_key(flag.name).then_some(Form::Key { blank, item: Item::No })))
    }

    fn in_pairs(&self, depth: usize) -> Option<Vec<Offer>> {
        let place = self.place;
        let pair = place.step(1).node;
        let item = match (depth, place.slot.role) {
            (0, Role::Open) => Item::First,
            (1, Role::Open) => Item::This,
            (2, Role::BareKey) if self.is_after_pair(pair) => Item::Next,
            (2, Role::Value | Role::Open) => return self.in_pair(1, pair),
            _ => return None,
        };
        let mut offers = self.names(&|flag| self.may_add(flag).then_some(Form::Pair(item)));
        if item != Item::Next {
            offers.extend(fields::offers(place).unwrap_or_default());
        }
        Some(offers)
    }

    /// Whether the cursor is in the only key of a map that should be a list, with one line of text as its value.
    fn can_become_pair(&self) -> bool {
        let (slot, own) = (self.place.slot, self.place.step(0));
        (slot.role, slot.layout) == (Role::Key, Layout::Block)
            && own.of.is_none()
            && matches!(self.field.shape(), Some(Shape::List(_)))
            && self.field.node.entries().len() == 1
            && own.node.scalar() == Some(Scalar::Text)
            && !is_alias(own.node)
            && self.place.cursor.text[slot.token.whole.end..self.place.cursor.line.end]
                .contains(own.node.text_or(""))
    }

    /// Whether the cursor is on a line of its own below a whole pair, where Enter leaves it.
    fn is_after_pair(&self, pair: &Node) -> bool {
        self.place.slot.layout == Layout::Block
            && self.place.step(0).node.is_null()
            && pair.entries().last().is_some_and(|entry| entry.node.span == CURSOR)
            && Place::has_key(pair, "name")
            && Place::has_key(pair, "value")
    }

    /// Here `depth` counts from the pair.
    fn in_pair(&self, depth: usize, pair: &Node) -> Option<Vec<Offer>> {
        let place = self.place;
        match place.step(depth.checked_sub(1)?).name {
            _ if place.slot.is_key() => None,
            "value" => self.values(pair.get("name").text()?),
            "name" if depth == 1 => {
                let lacks_value = !Place::has_key(pair, "value") && place.slot.role == Role::Value;
                let form = if lacks_value { Form::PairName } else { Form::Text(Item::No) };
                Some(self.names(&|flag| self.may_add(flag).then_some(form)))
            }
            _ => None,
        }
    }

    fn may_add(&self, flag: &FlagFacts) -> bool {
        let is_unique = self.field.of.is_some_and(|of| of.has_unique_items());
        names::adds_up(flag) && !is_unique || !self.paired.contains(flag.name)
    }

    fn names(&self, form: &dyn Fn(&FlagFacts) -> Option<Form>) -> Vec<Offer> {
        let is_shared = |name| {
            self.sharers.iter().all(|other| Program::new(*other, self.program.minor).flag(name).is_ok())
        };
        names::of_flags(self.program, self.place.cursor.word(), &|flag| {
            form(flag).filter(|_| is_shared(flag.name))
        })
    }

    fn values(&self, flag: &str) -> Option<Vec<Offer>> {
        let place = self.place;
        let (value, item) = place.open_value();
        if place.slot.is_key() {
            return None;
        }
        let (before, after) = place.cursor.around(&place.slot.token.content);
        let mut offers =
            FlagValue { program: self.program, flag, before, word: place.cursor.word(), after }.offers();
        let is_text = matches!(value.shape(), Some(Shape::String | Shape::Any));
        for offer in &mut offers {
            offer.form = match offer.form {
                Some(Form::Word { suffix: "", .. }) if item == Item::First => Some(Form::Text(item)),
                form => form.filter(|_| is_text && item != Item::First),
            };
        }
        Some(offers)
    }
}
