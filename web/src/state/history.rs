//! Moves between workspaces. Whatever replaces text is a step, which leaves the old workspace in the history.

use kubeargs_core::{LinkError, Snapshot};

use super::{Results, State};
use crate::examples::EXAMPLES;
use crate::shared::Shared;
use crate::workspace::{EntryId, View, Workspace};

/// Twice as many entries as a browser keeps for a tab.
const MAX_EARLIER: usize = 100;

/// What the page finds when it starts, or when the browser moves to another history entry.
#[derive(Default)]
pub struct Arrival {
    /// What the tab has stored. The workspace that was in use comes last.
    pub stored: Vec<Workspace>,
    /// `None` for an entry that the page has not been on before.
    pub entry: Option<EntryId>,
    pub fragment: String,
    /// In milliseconds.
    pub now: u64,
}

impl State {
    pub fn new(mut arrival: Arrival) -> Self {
        let first_screen = || Workspace::from_example(&EXAMPLES[0]);
        let workspace = Shared::new(arrival.stored.pop().unwrap_or_else(first_screen));
        let mut state = Self { workspace, ..Self::default() };
        state.arrive(arrival);
        state
    }

    pub(super) fn arrive(&mut self, Arrival { stored, entry, fragment, now }: Arrival) {
        self.last_id = self.last_id.max(now);
        // Another visit in this tab may have stored some while this page was in the browser's cache.
        let unknown = stored.into_iter().filter(|workspace| self.find(workspace.entry.id).is_none());
        self.earlier = Shared::new(unknown.map(Shared::new).chain(self.earlier.iter().cloned()).collect());

        match entry.and_then(|id| self.find(id)) {
            Some(own) if fragment.is_empty() || fragment == own.fragment && !own.entry.has_failed_link => {
                self.switch_to((*own).clone())
            }
            own => {
                let is_lost = entry.is_some() && own.is_none() && self.workspace.entry.id != 0;
                self.open_address(&own.unwrap_or(self.workspace.clone()), fragment);
                if is_lost {
                    self.alert(
                        "The browser couldn't keep the text that was here. This is the last that it has.",
                    );
                }
            }
        }
    }

    /// Starts a workspace for an entry that the browser has made. `left` is what the user had before.
    fn open_address(&mut self, left: &Workspace, fragment: String) {
        let mut copy = Workspace { fragment: String::new(), ..left.clone() };
        (copy.entry.id, copy.entry.has_failed_link) = (self.new_id(), false);
        // The first release kept the link in the address bar after an edit, so its draft is the newer of the two.
        let is_edited_link = left.entry.id == 0 && left.fragment == fragment && fragment.starts_with("v1.");
        match Snapshot::from_fragment(&fragment) {
            _ if fragment.is_empty() => self.switch_to(copy),
            Ok(_) if is_edited_link => self.switch_to(copy),
            Ok(snapshot) => {
                let mut opened = Workspace { fragment, ..Workspace::from_snapshot(snapshot) };
                opened.entry.id = copy.entry.id;
                opened.entry.previous = (left.entry.id != 0 || left.has_own_text()).then_some(left.entry.id);
                opened.entry.note = "Opened the shared link.".into();
                self.switch_to(opened);
                self.is_just_replaced = true;
            }
            Err(error) => {
                let (id, has_own_text) = (copy.entry.id, copy.has_own_text());
                let mut shown =
                    Workspace { fragment, ..if has_own_text { copy } else { Workspace::default() } };
                (shown.entry.id, shown.entry.has_failed_link) = (id, true);
                shown.entry.note.clear();
                self.switch_to(shown);
                self.alert(&link_failure(error, has_own_text));
            }
        }
    }

    /// Makes `next` a new history entry, which Undo takes back.
    pub(super) fn step(&mut self, mut next: Workspace) {
        next.entry.previous = Some(self.workspace.entry.id);
        next.view = View { unfolds_defaults: self.workspace.view.unfolds_defaults, ..next.view };
        self.push(next);
        self.is_just_replaced = true;
    }

    /// Keeps a copy for Undo, before an edit replaces a text. An edit makes no entry in the browser's history.
    pub(super) fn keep_copy(&mut self) {
        let mut copy = (*self.workspace).clone();
        copy.entry.id = self.new_id();
        self.workspace.make_mut().entry.previous = Some(copy.entry.id);
        self.remember(Shared::new(copy));
    }

    /// Undo is a new entry too, so whatever was typed since the step stays in the history.
    pub(super) fn undo(&mut self) {
        let Some(mut previous) = self.previous().map(|previous| (*previous).clone()) else { return };
        previous.entry.note = "Undone. The browser's Back button returns to what you had just now.".into();
        self.push(previous);
        // The button that had the focus is gone.
        if self.previous().is_none() {
            self.focus_editor();
        }
    }

    pub(super) fn restore(&mut self, id: EntryId) {
        let Some(mut earlier) = self.find(id).map(|earlier| (*earlier).clone()) else { return };
        earlier.entry.note = "Restored an earlier config.".into();
        self.step(earlier);
    }

    pub fn previous(&self) -> Option<Shared<Workspace>> {
        self.find(self.workspace.entry.previous?)
    }

    fn push(&mut self, mut next: Workspace) {
        (next.entry.id, next.entry.has_failed_link) = (self.new_id(), false);
        next.fragment.clear();
        self.pushes += 1;
        self.switch_to(next);
    }

    fn switch_to(&mut self, next: Workspace) {
        let left = std::mem::replace(&mut self.workspace, Shared::new(next));
        self.remember(left);
        self.input = Shared::new(self.workspace.snapshot());
        self.generation += 1;
        (self.results, self.alerts, self.cursor_line) = (Results::default(), Vec::new(), 0);
        (self.follows_cursor, self.is_just_replaced) = (false, false);
    }

    fn remember(&mut self, left: Shared<Workspace>) {
        let (mut earlier, id) = ((*self.earlier).clone(), self.workspace.entry.id);
        earlier.push(left);
        earlier.retain(|one| one.entry.id != id && (one.entry.id != 0 || one.has_own_text()));
        earlier.drain(..earlier.len().saturating_sub(MAX_EARLIER));
        self.earlier = Shared::new(earlier);
    }

    fn find(&self, id: EntryId) -> Option<Shared<Workspace>> {
        self.earlier.iter().chain([&self.workspace]).find(|workspace| workspace.entry.id == id).cloned()
    }

    fn new_id(&mut self) -> EntryId {
        self.last_id += 1;
        self.last_id
    }
}

fn link_failure(error: LinkError, shows_own_text: bool) -> String {
    let advice = match error {
        LinkError::Newer => "Reload to update kubeargs, or open the link on the site that created it.",
        _ => "Ask the sender for a new one.",
    };
    let shown = if shows_own_text { " The config below is your own, and not from the link." } else { "" };
    format!("Couldn't open the link: {error}. {advice}{shown}")
}
