//! The fields that contain a component's flags. Only the checker's caller knows which they are.

use crate::base::Component;

/// Looks up a field by the name of its parent, which at the top level is the kind, and its own name.
pub type ArgsAt = fn(parent: &str, field: &str) -> Option<ArgsField>;

#[derive(Clone, Copy)]
pub struct ArgsField {
    pub component: Component,
    pub form: ArgsForm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ArgsForm {
    /// A map in one API version, and a list of names and values in another.
    MapOrPairs,
    /// A map of single values, with a sibling field for lists.
    Map {
        lists_in: &'static str,
    },
    MapOfLists,
    /// A list of `name=value`, where `name+=value` and `name-=value` keep the default.
    Strings,
    /// The keys are feature gates, not flags.
    Gates,
}
