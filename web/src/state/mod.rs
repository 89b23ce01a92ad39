//! The page's state and its reducer. It makes no browser calls, so plain tests cover it.

mod action;
mod editing;
mod history;
mod results;
#[cfg(test)]
mod tests;

use std::rc::Rc;

use kubeargs_core::{Command, Location, Release, Snapshot};
use yew::Reducible;

pub use action::{Action, Rewrite, Typed};
pub use history::Arrival;
pub use results::{Results, Shown};

use crate::commands::{self, Cursor, Selection};
use crate::shared::Shared;
use crate::workspace::{EntryId, File, UNTITLED, Workspace};

#[derive(Clone, Default)]
pub struct State {
    pub workspace: Shared<Workspace>,
    /// The workspaces that the user has left, oldest first.
    pub earlier: Shared<Vec<Shared<Workspace>>>,
    /// What the worker gets. It keeps its identity when only the view changes.
    pub input: Shared<Snapshot>,
    pub results: Results,
    /// Errors about something other than the config.
    pub alerts: Vec<String>,
    /// Grows when the workspace is replaced, so that the editors take their text from it.
    pub generation: u32,
    /// Grows when the browser must add a history entry.
    pub pushes: u32,
    /// A new value asks the editor to take the focus, and to go to the location if there is one.
    pub focus: Option<Shared<Option<Location>>>,
    /// Nothing has changed since the last step, so the undo key takes that step back.
    pub is_just_replaced: bool,
    cursor_line: usize,
    /// The user last worked in the editor, and not on the pickers.
    follows_cursor: bool,
    /// The action that is being applied has changed what `input` is made from.
    needs_input: bool,
    last_id: EntryId,
}

impl State {
    pub fn is_checking(&self) -> bool {
        self.results.input.as_ref() != Some(&self.input)
    }

    pub fn cursor(&self) -> Cursor {
        Cursor { file: self.workspace.shown_file().name.clone(), line: self.cursor_line }
    }

    /// The user's choice, or else the first command with a flag that they set, or else the first command.
    pub fn command(&self) -> Option<&Command> {
        let (report, chosen) = (&self.results.flags.as_ref()?.report, self.workspace.view.selection.as_ref());
        let is_on_chosen_node = |command: &Command| chosen.is_some_and(|own| own.node == command.node_title);
        commands::nearest(report, chosen, &is_on_chosen_node)
            .or_else(|| commands::nearest(report, chosen, &commands::has_user_flags))
            .or_else(|| commands::nearest(report, chosen, &|_| true))
    }

    pub fn release(&self) -> Option<&Release> {
        let of_command = self.command().map(|command| &command.release);
        of_command.or_else(|| self.results.flags.as_ref()?.report.releases.first())
    }

    pub fn shows_encryption(&self) -> bool {
        self.results.encryption.is_some()
            && (self.workspace.view.shows_encryption || self.command().is_none())
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Edit(typed) => self.edit(typed),
            Action::MoveCursor(line) => {
                (self.cursor_line, self.follows_cursor) = (line, true);
                self.follow_cursor();
            }
            Action::GoTo(location) => {
                let Some(file) = self.workspace.position(&location.file) else { return };
                self.workspace.make_mut().view.file = file;
                self.focus = Some(Shared::new(Some(location)));
            }

            Action::ShowFile(file) => (self.workspace.make_mut().view.file, self.cursor_line) = (file, 0),
            Action::AddFile => {
                self.changed().add(File::new(UNTITLED, ""));
                self.focus_editor();
            }
            Action::RenameFile(name) => self.rename_file(name.trim()),
            Action::RemoveFile(position) => self.remove_file(position),
            Action::OpenFiles(opened) => self.open_files(opened),

            Action::LoadExample(example) => self.step(Workspace::from_example(example)),
            Action::Clear => self.clear(),
            Action::Rewrite(rewrite) => self.rewrite(rewrite),
            Action::Undo => self.undo(),
            Action::Restore(id) => self.restore(id),
            Action::Arrive(arrival) => self.arrive(arrival),
            Action::ShowInAddress(fragment) => {
                let workspace = self.workspace.make_mut();
                (workspace.fragment, workspace.entry.has_failed_link) = (fragment, false);
            }

            Action::ChangeOption(change) => {
                self.keep_selection();
                change.apply(&mut self.changed().options);
            }
            Action::ToggleComparison => self.changed().is_comparing ^= true,
            Action::EditSecondSide(typed) => self.edit_second_side(typed),
            Action::OpenSecondSide(opened) => self.open_second_side(opened),
            Action::CompareWithVersion(version) => self.changed().second_side.kubernetes_version = version,

            Action::Receive(input, result) => {
                self.results.receive(input, result);
                self.follow_cursor();
            }
            Action::SelectCommand(selection) => {
                let view = &mut self.workspace.make_mut().view;
                (view.selection, view.shows_encryption, self.follows_cursor) =
                    (Some(selection), false, false);
            }
            Action::SelectEncryption => {
                (self.workspace.make_mut().view.shows_encryption, self.follows_cursor) = (true, false)
            }
            Action::ToggleDefaults => self.workspace.make_mut().view.unfolds_defaults ^= true,

            Action::Alert(text) => self.alert(text),
            Action::DismissAlerts => self.alerts.clear(),
            Action::DismissNote => self.workspace.make_mut().entry.note.clear(),
        }
        if std::mem::take(&mut self.needs_input) {
            self.input = Shared::new(self.workspace.snapshot());
        }
    }

    /// The workspace, for a change that makes it differ from the link in the address bar.
    fn changed(&mut self) -> &mut Workspace {
        (self.needs_input, self.is_just_replaced) = (true, false);
        let workspace = self.workspace.make_mut();
        if std::mem::take(&mut workspace.entry.has_failed_link) {
            self.alerts.clear();
        }
        workspace.fragment.clear();
        workspace
    }

    fn alert(&mut self, text: &str) {
        self.alerts.retain(|own| own != text);
        self.alerts.push(text.to_owned());
    }

    /// Makes the command that is shown the user's choice, so that it stays on another version.
    fn keep_selection(&mut self) {
        self.follows_cursor = false;
        if self.workspace.view.selection.is_none() {
            self.workspace.make_mut().view.selection = self.command().map(Selection::of);
        }
    }

    /// Selects the command that has a flag on the cursor's line.
    fn follow_cursor(&mut self) {
        let Some(Shown { report, is_stale: false }) = &self.results.flags else { return };
        if !self.follows_cursor || self.is_checking() {
            return;
        }
        let (cursor, shown) = (self.cursor(), self.command().map(Selection::of));
        let is_at_cursor = |command: &Command| commands::user_locations(command).any(|own| cursor.is_in(own));
        let found = commands::nearest(report, shown.as_ref(), &is_at_cursor).map(Selection::of);
        if found.is_some() && found != shown {
            self.workspace.make_mut().view.selection = found;
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        match &action {
            Action::Receive(input, _) if *input != self.input => return self,
            Action::MoveCursor(line) if *line == self.cursor_line && self.follows_cursor => return self,
            _ => {}
        }
        let mut next = (*self).clone();
        next.apply(action);
        Rc::new(next)
    }
}
