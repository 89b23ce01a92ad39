//! The page's state and its reducer. It makes no browser call, so plain tests cover it.

use std::ops::Deref;
use std::rc::Rc;

use kubeargs_core::{
    Command, Component, Encryption, Location, Options, Origin, Release, Report, SecondSide, Snapshot,
};
use yew::Reducible;

use crate::engine::Failure;

/// Compared by identity, as a report can be far too large to compare on each keystroke.
pub struct Shared<T>(Rc<T>);

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub input: Shared<Snapshot>,
    /// The newest answer, and the input that it is for.
    pub latest: Option<(Shared<Snapshot>, Shared<Report>)>,
    last_readable: Option<Shared<Report>>,
    /// The newest report whose EncryptionConfiguration an API server would load.
    last_loaded: Option<Shared<Report>>,
    wants_encryption: bool,
    pub failure: Option<Failure>,
    /// An index into `nodes`, and a component of that node.
    selected: Option<(usize, Component)>,
    pub only_mine: bool,
    pub cursor_line: usize,
    pub notice: Option<Notice>,
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: Rc<str>,
    pub is_error: bool,
    /// What was there before the step that it tells of.
    pub undo: Option<Shared<Snapshot>>,
}

pub enum Action {
    Edit(String),
    SetOptions(Options),
    SetComparison(Option<SecondSide>),
    MoveCursor(usize),
    Receive(Shared<Snapshot>, Result<Report, Failure>),
    Select(usize, Component),
    SelectEncryption,
    ToggleOnlyMine,
    /// Another configuration takes the editor's place, so the old results say nothing about it.
    Replace(Shared<Snapshot>, String),
    Notify(Option<Notice>),
}

impl State {
    pub fn new(input: Snapshot) -> Self {
        Self { input: Shared::new(input), ..Self::default() }
    }

    fn change(&mut self, change: impl FnOnce(&mut Snapshot)) {
        let mut input = (*self.input).clone();
        change(&mut input);
        self.input = Shared::new(input);
    }

    pub fn is_same_but_for_input(&self, other: &Self) -> bool {
        *self == Self { input: self.input.clone(), ..other.clone() }
    }

    pub fn report(&self) -> Option<&Shared<Report>> {
        self.latest.as_ref().map(|(_, report)| report)
    }

    /// Whether the results on show are those of an earlier text, because this one can't be read.
    pub fn is_stale(&self) -> bool {
        self.last_readable.is_some()
            && (self.failure.is_some() || self.report().is_some_and(|report| report.unreadable))
    }

    pub fn shown(&self) -> Option<&Shared<Report>> {
        if self.is_stale() { self.last_readable.as_ref() } else { self.report() }
    }

    pub fn is_hcl(&self) -> bool {
        self.shown()
            .is_some_and(|report| report.documents.iter().any(|document| document.kind == "rancher2_cluster"))
    }

    pub fn release(&self) -> Option<&Release> {
        let selected = self.selection().map(|(_, command)| &command.release);
        selected.or_else(|| self.shown()?.releases.first())
    }

    /// The EncryptionConfigurations on show, and whether they are the last valid ones of an earlier text.
    pub fn encryption(&self) -> (&[Encryption], bool) {
        match (&self.last_loaded, self.report()) {
            (Some(loaded), Some(latest)) => (&loaded.encryption, loaded != latest),
            _ => (self.shown().map_or(&[], |report| &report.encryption), false),
        }
    }

    pub fn shows_encryption(&self) -> bool {
        !self.encryption().0.is_empty() && (self.wants_encryption || self.selection().is_none())
    }

    /// The commands of each kind of node.
    pub fn nodes(&self) -> Vec<&[Command]> {
        let commands = self.shown().map_or(&[][..], |report| &report.commands);
        commands
            .chunk_by(|a, b| (a.node, &a.group) == (b.node, &b.group) && a.component < b.component)
            .collect()
    }

    /// The user's choice, else the first command that holds a flag of theirs.
    pub fn selection(&self) -> Option<(usize, &Command)> {
        let nodes = self.nodes();
        let chosen = self.selected.and_then(|(node, component)| {
            let commands = nodes.get(node)?;
            Some((node, commands.iter().find(|command| command.component == component).or(commands.first())?))
        });
        chosen.or_else(|| self.first_with(|_| true)).or_else(|| Some((0, nodes.first()?.first()?)))
    }

    fn first_with(&self, wanted: impl Fn(&Location) -> bool) -> Option<(usize, &Command)> {
        let mut all = self
            .nodes()
            .into_iter()
            .enumerate()
            .flat_map(|(node, commands)| commands.iter().map(move |one| (node, one)));
        all.find(|(_, command)| own_places(command).any(&wanted))
    }

    /// Brings the flag on the cursor's line into view.
    fn follow_cursor(&mut self) {
        let on_line = |location: &Location| covers(location, self.cursor_line);
        if self.is_stale() || self.selection().is_some_and(|(_, command)| own_places(command).any(on_line)) {
            return;
        }
        if let Some((node, command)) = self.first_with(on_line) {
            self.selected = Some((node, command.component));
        }
    }

    fn receive(&mut self, input: Shared<Snapshot>, outcome: Result<Report, Failure>) {
        self.failure = outcome.as_ref().err().copied();
        let Ok(report) = outcome.map(Shared::new) else { return };
        if !report.unreadable {
            self.last_readable = (!report.documents.is_empty()).then(|| report.clone());
        }
        let is_broken = report.unreadable || report.documents.is_empty() && !input.text.trim().is_empty();
        if !is_broken && report.encryption.iter().all(|file| file.loads) {
            self.last_loaded = (!report.encryption.is_empty()).then(|| report.clone());
        }
        self.latest = Some((input, report));
        self.follow_cursor();
    }
}

pub fn covers(location: &Location, line: usize) -> bool {
    (location.line..=location.end_line).contains(&line)
}

pub fn is_mine(origin: Origin) -> bool {
    matches!(origin, Origin::Written | Origin::Patch)
}

fn own_places(command: &Command) -> impl Iterator<Item = &Location> {
    let written =
        command.flags.iter().filter(|flag| is_mine(flag.origin)).filter_map(|flag| flag.location.as_ref());
    written.chain(command.dropped.iter().map(|dropped| &dropped.location))
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = (*self).clone();
        match action {
            Action::Edit(text) if text == self.input.text => return self,
            Action::Edit(text) => {
                next.change(|input| input.text = text);
                // Undoing from the notice would now take this edit with it.
                next.notice = next.notice.filter(|notice| notice.undo.is_none());
            }
            Action::SetOptions(options) => next.change(|input| input.options = options),
            Action::SetComparison(side) => next.change(|input| input.comparison = side),
            Action::Replace(input, text) => {
                next.notice =
                    Some(Notice { text: text.into(), is_error: false, undo: Some(self.input.clone()) });
                (next.input, next.last_readable, next.last_loaded, next.selected) = (input, None, None, None);
            }
            Action::MoveCursor(line) if line == self.cursor_line => return self,
            Action::MoveCursor(line) => {
                next.cursor_line = line;
                next.follow_cursor();
            }
            Action::Receive(input, _) if input != self.input => return self,
            Action::Receive(input, outcome) => next.receive(input, outcome),
            Action::Select(node, component) => {
                (next.selected, next.wants_encryption) = (Some((node, component)), false)
            }
            Action::SelectEncryption => next.wants_encryption = true,
            Action::ToggleOnlyMine => next.only_mine ^= true,
            Action::Notify(notice) => next.notice = notice,
        }
        Rc::new(next)
    }
}

impl<T> Shared<T> {
    pub fn new(value: T) -> Self {
        Self(Rc::new(value))
    }
}

impl<T: Default> Default for Shared<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use kubeargs_core::{Source, analyze};

    use super::*;

    const VALID: &str = "kind: ClusterConfiguration\nscheduler:\n  extraArgs:\n    v: \"2\"\napiServer:\n  extraArgs:\n    v: \"3\"\n";

    fn analysed(text: &str) -> Result<Report, Failure> {
        Ok(analyze(&[Source::new("", text)], &Options::default()))
    }

    fn typed(state: Rc<State>, text: &str) -> Rc<State> {
        let state = state.reduce(Action::Edit(text.into()));
        let input = state.input.clone();
        state.reduce(Action::Receive(input, analysed(text)))
    }

    #[test]
    fn broken_text_keeps_the_last_result_as_stale() {
        let state = typed(typed(Rc::default(), VALID), "a: [");
        assert!(state.is_stale() && state.selection().is_some());
        assert!(!typed(state, VALID).is_stale());
    }

    #[test]
    fn an_answer_for_an_older_text_is_dropped() {
        let state = Rc::<State>::default().reduce(Action::Edit(VALID.into()));
        let older = state.input.clone();
        let state = state.reduce(Action::Edit("x".into())).reduce(Action::Receive(older, analysed(VALID)));
        assert!(state.report().is_none());
    }

    #[test]
    fn the_selection_follows_the_cursor() {
        let state = typed(Rc::default(), VALID);
        assert_eq!(state.selection().unwrap().1.component, Component::ApiServer);
        let state = state.reduce(Action::MoveCursor(4));
        assert_eq!(state.selection().unwrap().1.component, Component::Scheduler);
    }
}
