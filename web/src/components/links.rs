//! Links from a result to its place in the text.

use kubeargs_core::Location;
use yew::html::ImplicitClone;
use yew::prelude::*;

use super::Dispatch;
use crate::place;
use crate::state::Action;

#[derive(Clone, PartialEq)]
pub struct Links {
    /// There are several files, so a line number alone is not enough.
    pub names_files: bool,
    pub dispatch: Dispatch,
}

impl ImplicitClone for Links {}

impl Links {
    pub fn label(&self, location: &Location) -> String {
        place::describe(location, self.names_files)
    }

    pub fn go_to(&self, location: &Location) -> Callback<MouseEvent> {
        let location = location.clone();
        self.dispatch.reform(move |_| Action::GoTo(location.clone()))
    }

    pub fn link(&self, location: &Location) -> Html {
        html!(<button class="link" onclick={self.go_to(location)}>{self.label(location)}</button>)
    }
}
