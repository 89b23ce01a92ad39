//! The page's state and its reducer. It makes no browser calls, so plain tests cover it.

mod action;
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
use crate::workspace::{EntryId, File, Opened, UNTITLED, Workspace, base_name};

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
    cursor_line: usize,
    /// The user last worked in the editor, and not on the pickers.
    follows_cursor: bool,
    /// Nothing has changed since the last step.
    is_just_replaced: bool,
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
                self.focus = Some(Shared::new(None));
            }
            Action::RenameFile(name) => self.rename_file(name.trim()),
            Action::RemoveFile => self.remove_file(),
            Action::OpenFiles(opened) => self.open_files(opened),

            Action::LoadExample(example) => self.step(Workspace::from_example(example)),
            Action::Clear => self.clear(),
            Action::Rewrite(rewrite) => self.rewrite(rewrite),
            Action::UndoIfJustReplaced if !self.is_just_replaced => {}
            Action::Undo | Action::UndoIfJustReplaced => self.undo(),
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
            Action::EditSecondSide(text) => self.edited().second_side.text = text,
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

    /// The workspace, for a change to its text.
    fn edited(&mut self) -> &mut Workspace {
        let workspace = self.changed();
        workspace.entry.is_edited = true;
        workspace
    }

    fn edit(&mut self, Typed { file_id, text, replaces_all }: Typed) {
        let Some(position) = self.workspace.files.iter().position(|file| file.id == file_id) else { return };
        let leaves_example = replaces_all && position == 0 && self.workspace.example().is_some();
        if leaves_example && (self.workspace.has_own_text() || !self.workspace.options.variables.is_empty()) {
            self.step((*self.workspace).clone());
        }
        let workspace = self.edited();
        workspace.files[position].set_text_from_editor(&text);
        workspace.entry.note.clear();
        if leaves_example {
            workspace.leave_example();
            self.generation += 1;
        }
    }

    fn rename_file(&mut self, name: &str) {
        let mut renamed = (*self.workspace).clone();
        match renamed.rename_shown_file(name) {
            _ if name == self.workspace.shown_file().name => {}
            Ok(()) => self.edited().files = renamed.files,
            Err(reason) => self.alert(&reason),
        }
    }

    fn remove_file(&mut self) {
        let (mut next, file) = ((*self.workspace).clone(), self.workspace.shown_file());
        next.entry.note = format!("Removed `{}`.", file.name);
        if file.is_blank() {
            self.changed().remove_shown_file();
        } else {
            next.remove_shown_file();
            self.step(next);
        }
        self.focus = Some(Shared::new(None));
    }

    fn open_files(&mut self, mut opened: Opened) {
        const MAX_NAMED: usize = 5;
        if let Some(mut next) = self.workspace.with_opened(&mut opened) {
            next.entry.is_edited = true;
            self.step(next);
        }
        self.alerts = opened.refusals.iter().take(MAX_NAMED).cloned().collect();
        if opened.refusals.len() > MAX_NAMED {
            self.alert(&format!("{} more weren't opened.", opened.refusals.len() - MAX_NAMED));
        }
    }

    /// Empties the page, and keeps only what the user chose about their cluster.
    fn clear(&mut self) {
        let (mut left, mut next) = ((*self.workspace).clone(), Workspace::default());
        left.leave_example();
        next.options = left.options;
        self.step(next);
        self.focus = Some(Shared::new(None));
    }

    fn rewrite(&mut self, Rewrite { file, new_files, mut note }: Rewrite) {
        let Some(position) = self.workspace.position(file.name()) else { return };
        let mut next = (*self.workspace).clone();
        next.files[position].set_text(file.text());
        for new in new_files {
            next.add(File::new(base_name(new.name()), new.text()));
            note += &format!(" The new tab `{}` belongs at `{}`.", next.shown_file().name, new.name());
        }
        (next.view.file, next.entry.note, next.entry.is_edited) = (position, note, true);
        self.step(next);
        self.focus = Some(Shared::new(None));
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
