//! The page's state and its reducer. It makes no browser calls, so plain tests cover it.

use std::rc::Rc;

use kubeargs_core::{
    Command, InstallerVersion, Options, ReadAs, Release, Report, SecondSide, Snapshot, Version,
};
use yew::Reducible;

use crate::commands::{self, Selection};
use crate::engine::WorkerError;
use crate::language::Language;
use crate::shared::Shared;

#[derive(Clone, Default, PartialEq)]
pub struct State {
    pub input: Shared<Snapshot>,
    /// The latest report. It is for an earlier input while the worker is busy.
    pub report: Option<Shared<Report>>,
    last_readable: Option<Shared<Report>>,
    /// The latest report whose EncryptionConfiguration kube-apiserver would load.
    last_valid_encryption: Option<Shared<Report>>,
    is_encryption_selected: bool,
    pub worker_error: Option<WorkerError>,
    selected: Option<Selection>,
    pub hides_defaults: bool,
    pub cursor_line: usize,
    pub notice: Option<Notice>,
}

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: Rc<str>,
    pub is_error: bool,
    /// The input that Undo restores.
    pub undo: Option<Shared<Snapshot>>,
}

/// The report to take the EncryptionConfigurations from.
#[derive(Clone, PartialEq)]
pub struct EncryptionResult {
    pub report: Shared<Report>,
    /// The current text is invalid, so this is the last valid result.
    pub is_stale: bool,
}

/// New content for the editor, which the user can undo in one step.
pub struct Replacement {
    pub text: String,
    /// `None` keeps the current options and comparison.
    settings: Option<(Options, Option<SecondSide>)>,
    notice: String,
}

pub enum OptionChange {
    KubernetesVersion(Option<Version>),
    InstallerVersion(&'static str, Option<InstallerVersion>),
    NodeName(Option<String>),
    NodeIp(Option<String>),
    Variable(String, Option<String>),
    ReadAs(Option<ReadAs>),
}

pub enum Action {
    Edit(String),
    Replace(Replacement),
    ChangeOption(OptionChange),
    SetComparison(Option<SecondSide>),
    MoveCursor(usize),
    Receive(Shared<Snapshot>, Result<Report, WorkerError>),
    SelectCommand(Selection),
    SelectEncryption,
    ToggleDefaults,
    ShowError(String),
    DismissNotice,
}

impl State {
    pub fn new(input: Snapshot) -> Self {
        Self { input: Shared::new(input), ..Self::default() }
    }

    /// Whether the results shown are for an earlier text, because the current one can't be read.
    pub fn is_stale(&self) -> bool {
        self.last_readable.is_some()
            && (self.worker_error.is_some() || self.report.as_ref().is_some_and(|report| report.unreadable))
    }

    pub fn shown_report(&self) -> Option<&Shared<Report>> {
        if self.is_stale() { self.last_readable.as_ref() } else { self.report.as_ref() }
    }

    pub fn language(&self) -> Language {
        self.shown_report().map(|report| Language::of(report)).unwrap_or_default()
    }

    pub fn release(&self) -> Option<&Release> {
        let selected = self.selected_command().map(|command| &command.release);
        selected.or_else(|| self.shown_report()?.releases.first())
    }

    pub fn encryption(&self) -> Option<EncryptionResult> {
        let (report, is_stale) = match (&self.last_valid_encryption, &self.report) {
            (Some(valid), Some(latest)) => (valid, valid != latest),
            _ => (self.shown_report()?, false),
        };
        (!report.encryption.is_empty()).then(|| EncryptionResult { report: report.clone(), is_stale })
    }

    pub fn shows_encryption(&self) -> bool {
        self.encryption().is_some() && (self.is_encryption_selected || self.selection().is_none())
    }

    /// The user's choice, or else the first command with a flag that they set, or else the first command.
    pub fn selection(&self) -> Option<Selection> {
        let report = self.shown_report()?;
        let chosen = self.selected.and_then(|selected| {
            Some(Selection { component: selected.command(report)?.component, ..selected })
        });
        chosen
            .or_else(|| commands::find(report, |command| commands::user_locations(command).next().is_some()))
            .or_else(|| commands::find(report, |_| true))
    }

    fn selected_command(&self) -> Option<&Command> {
        self.selection()?.command(self.shown_report()?)
    }

    fn change_input(&mut self, change: impl FnOnce(&mut Snapshot)) {
        let mut input = (*self.input).clone();
        change(&mut input);
        self.input = Shared::new(input);
    }

    fn replace(&mut self, Replacement { text, settings, notice }: Replacement) {
        self.notice = Some(Notice { text: notice.into(), is_error: false, undo: Some(self.input.clone()) });
        self.change_input(|input| {
            // The editor uses only LF line endings.
            input.text = text.replace("\r\n", "\n").replace('\r', "\n");
            if let Some(settings) = settings {
                (input.options, input.comparison) = settings;
            }
        });
        // The earlier results don't apply to the new config.
        (self.last_readable, self.last_valid_encryption, self.selected) = (None, None, None);
    }

    /// Selects the command that has a flag on the cursor's line.
    fn follow_cursor(&mut self) {
        let is_at_cursor = |command: &Command| {
            commands::user_locations(command)
                .any(|location| commands::contains_line(location, self.cursor_line))
        };
        if self.is_stale() || self.selected_command().is_some_and(is_at_cursor) {
            return;
        }
        if let Some(selection) = self.shown_report().and_then(|report| commands::find(report, is_at_cursor)) {
            self.selected = Some(selection);
        }
    }

    fn receive(&mut self, result: Result<Report, WorkerError>) {
        self.worker_error = result.as_ref().err().copied();
        let Ok(report) = result.map(Shared::new) else { return };
        if !report.unreadable {
            self.last_readable = (!report.documents.is_empty()).then(|| report.clone());
        }
        let is_broken =
            report.unreadable || report.documents.is_empty() && !self.input.text.trim().is_empty();
        if !is_broken && report.encryption.iter().all(|file| file.loads) {
            self.last_valid_encryption = (!report.encryption.is_empty()).then(|| report.clone());
        }
        self.report = Some(report);
        self.follow_cursor();
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = (*self).clone();
        match action {
            Action::Edit(text) if text == self.input.text => return self,
            Action::Edit(text) => {
                next.change_input(|input| input.text = text);
                // The notice's Undo would now discard this edit too.
                next.notice = next.notice.filter(|notice| notice.undo.is_none());
            }
            Action::Replace(replacement) => next.replace(replacement),
            Action::ChangeOption(change) => next.change_input(|input| change.apply(&mut input.options)),
            Action::SetComparison(comparison) => next.change_input(|input| input.comparison = comparison),
            Action::MoveCursor(line) if line == self.cursor_line => return self,
            Action::MoveCursor(line) => {
                next.cursor_line = line;
                next.follow_cursor();
            }
            Action::Receive(input, _) if input != self.input => return self,
            Action::Receive(_, result) => next.receive(result),
            Action::SelectCommand(selection) => {
                (next.selected, next.is_encryption_selected) = (Some(selection), false)
            }
            Action::SelectEncryption => next.is_encryption_selected = true,
            Action::ToggleDefaults => next.hides_defaults = !self.hides_defaults,
            Action::ShowError(text) => {
                next.notice = Some(Notice { text: text.into(), is_error: true, undo: None })
            }
            Action::DismissNotice => next.notice = None,
        }
        Rc::new(next)
    }
}

impl Replacement {
    /// Replaces the text, the options and the comparison.
    pub fn all(input: Snapshot, notice: impl Into<String>) -> Self {
        Self { text: input.text, settings: Some((input.options, input.comparison)), notice: notice.into() }
    }

    pub fn text_only(text: String, notice: impl Into<String>) -> Self {
        Self { text, settings: None, notice: notice.into() }
    }
}

impl OptionChange {
    fn apply(self, options: &mut Options) {
        match self {
            Self::KubernetesVersion(version) => options.kubernetes_version = version,
            Self::InstallerVersion(installer, Some(version)) => {
                _ = options.installer_versions.insert(installer.to_owned(), version)
            }
            Self::InstallerVersion(installer, None) => _ = options.installer_versions.remove(installer),
            Self::NodeName(name) => options.node_name = name,
            Self::NodeIp(ip) => options.node_ip = ip,
            Self::Variable(name, Some(value)) => _ = options.variables.insert(name, value),
            Self::Variable(name, None) => _ = options.variables.remove(&name),
            Self::ReadAs(format) => options.read_as = format,
        }
    }
}

#[cfg(test)]
mod tests {
    use kubeargs_core::{Component, Source, analyze};

    use super::*;

    const VALID: &str = "kind: ClusterConfiguration\nscheduler:\n  extraArgs:\n    v: \"2\"\napiServer:\n  extraArgs:\n    v: \"3\"\n";

    fn report_for(text: &str) -> Result<Report, WorkerError> {
        Ok(analyze(&[Source::new("", text)], &Options::default()))
    }

    fn type_text(state: Rc<State>, text: &str) -> Rc<State> {
        let state = state.reduce(Action::Edit(text.into()));
        let input = state.input.clone();
        state.reduce(Action::Receive(input, report_for(text)))
    }

    #[test]
    fn broken_text_keeps_the_last_result_as_stale() {
        let state = type_text(type_text(Rc::default(), VALID), "a: [");
        assert!(state.is_stale() && state.selection().is_some());
        assert!(!type_text(state, VALID).is_stale());
    }

    #[test]
    fn a_report_for_an_older_text_is_dropped() {
        let state = Rc::<State>::default().reduce(Action::Edit(VALID.into()));
        let older = state.input.clone();
        let state = state.reduce(Action::Edit("x".into())).reduce(Action::Receive(older, report_for(VALID)));
        assert!(state.report.is_none());
    }

    #[test]
    fn the_selection_follows_the_cursor() {
        let state = type_text(Rc::default(), VALID);
        assert_eq!(state.selection().unwrap().component, Component::ApiServer);
        let state = state.reduce(Action::MoveCursor(4));
        assert_eq!(state.selection().unwrap().component, Component::Scheduler);
    }

    #[test]
    fn an_installer_version_survives_a_link_and_can_be_cleared() {
        let choose = |version| Action::ChangeOption(OptionChange::InstallerVersion("acme", version));
        let state = Rc::<State>::default().reduce(choose("2.1".parse().ok()));
        let opened =
            Snapshot::from_fragment(&state.input.without_secrets().0.to_fragment().unwrap()).unwrap();
        assert_eq!(opened.options.installer_versions["acme"].to_string(), "2.1.0");
        assert_eq!(*state.reduce(choose(None)).input, Snapshot::default());
    }

    #[test]
    fn replacing_only_the_text_keeps_the_options() {
        let state = Rc::<State>::default()
            .reduce(Action::ChangeOption(OptionChange::NodeName(Some("cp-1".into()))))
            .reduce(Action::Replace(Replacement::text_only("a\r\nb".into(), "Fixed.")));
        assert_eq!((&*state.input.text, state.input.options.node_name.as_deref()), ("a\nb", Some("cp-1")));
        let state = state.reduce(Action::Replace(Replacement::all(Snapshot::default(), "Opened.")));
        assert_eq!(*state.input, Snapshot::default());
    }
}
