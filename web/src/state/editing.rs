//! Applies the actions that change the files or the second text.

use super::{Rewrite, State, Typed};
use crate::shared::Shared;
use crate::workspace::{File, Opened, Workspace, base_name};

/// Retyping a shorter text is no loss, and not worth a copy.
const MIN_KEPT_BYTES: usize = 10;

impl State {
    pub(super) fn edit(&mut self, typed: Typed) {
        let Some(position) = self.workspace.files.iter().position(|file| file.id == typed.file_id) else {
            return;
        };
        let is_example = position == 0 && self.workspace.example().is_some();
        // Someone who clicks into the example and pastes a config doesn't want the two mixed.
        let displaces_example =
            is_example && !self.workspace.entry.is_edited && is_whole_config(&typed.pasted);
        let replaces_all = displaces_example
            || typed.replaces_all && self.workspace.files[position].text.trim().len() >= MIN_KEPT_BYTES;
        if replaces_all {
            self.keep_copy();
        }
        if replaces_all && is_example {
            self.workspace.make_mut().leave_example();
            self.generation += 1;
        }
        let workspace = self.edited();
        workspace.files[position].set_text_from_editor(if displaces_example {
            &typed.pasted
        } else {
            &typed.text
        });
        workspace.entry.note.clear();
        self.is_just_replaced = replaces_all;
    }

    pub(super) fn edit_second_side(&mut self, typed: Typed) {
        if typed.replaces_all && self.workspace.second_side.text.trim().len() >= MIN_KEPT_BYTES {
            self.keep_copy();
        }
        self.edited().second_side.text = typed.text;
    }

    pub(super) fn rename_file(&mut self, name: &str) {
        let mut renamed = (*self.workspace).clone();
        self.alerts.clear();
        match renamed.rename_shown_file(name) {
            _ if name == self.workspace.shown_file().name => {}
            Ok(()) => self.edited().files = renamed.files,
            Err(reason) => self.alert(&reason),
        }
    }

    pub(super) fn remove_file(&mut self, position: usize) {
        let (mut next, file) = ((*self.workspace).clone(), &self.workspace.files[position]);
        if file.is_blank() {
            self.changed().remove(position);
        } else {
            next.entry.note = format!("Removed `{}`.", file.name);
            next.remove(position);
            self.step(next);
        }
        self.focus_editor();
    }

    pub(super) fn open_files(&mut self, mut opened: Opened) {
        if let Some(next) = self.workspace.with_opened(&mut opened) {
            self.step(next);
        }
        self.report_refusals(&opened);
    }

    pub(super) fn open_second_side(&mut self, mut opened: Opened) {
        if let Some(next) = self.workspace.with_opened_second_side(&mut opened) {
            self.step(next);
        }
        self.report_refusals(&opened);
    }

    fn report_refusals(&mut self, Opened { refusals, .. }: &Opened) {
        const MAX_NAMED: usize = 5;
        self.alerts = refusals.iter().take(MAX_NAMED).cloned().collect();
        if refusals.len() > MAX_NAMED {
            self.alert(&format!("{} more weren't opened.", refusals.len() - MAX_NAMED));
        }
    }

    /// Empties the page, and keeps only what the user chose about their cluster.
    pub(super) fn clear(&mut self) {
        let mut left = (*self.workspace).clone();
        left.leave_example();
        self.step(Workspace { options: left.options, ..Workspace::default() });
        self.focus_editor();
    }

    pub(super) fn rewrite(&mut self, Rewrite { files, new_files, mut note }: Rewrite) {
        let mut next = (*self.workspace).clone();
        for new in new_files {
            next.add(File::new(base_name(new.name()), new.text()));
            note += &format!(" The new tab `{}` belongs at `{}`.", next.shown_file().name, new.name());
        }
        for file in files.iter().rev() {
            let Some(position) = next.position(file.name()) else { return };
            next.files[position].set_text(file.text());
            next.view.file = position;
        }
        next.entry.note = note;
        self.step(next);
        self.focus_editor();
    }

    pub(super) fn focus_editor(&mut self) {
        self.focus = Some(Shared::new(None));
    }

    /// The workspace, for a change to its text.
    fn edited(&mut self) -> &mut Workspace {
        let workspace = self.changed();
        workspace.entry.is_edited = true;
        workspace
    }
}

/// Several lines from the left margin or a command line, unlike a value, an indented block or a further document.
fn is_whole_config(pasted: &str) -> bool {
    let text = pasted.trim_start_matches('\n').trim_end();
    !text.starts_with([' ', '\t', '-']) && (text.contains('\n') || text.contains(" --"))
}
