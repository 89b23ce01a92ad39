use kubeargs_core::{Component, analyze};

use super::*;
use crate::examples::EXAMPLES;
use crate::protocol::to_json;
use crate::workspace::{Draft, OptionChange};

const FLAGS: &str = "kind: ClusterConfiguration\nscheduler:\n  extraArgs:\n    v: \"2\"\napiServer:\n  extraArgs:\n    v: \"3\"\n";
const ENCRYPTION: &str = "apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources:\n- resources: [secrets]\n  providers: [{identity: {}}]\n";

/// The state, with a worker that answers at once.
struct Page(Rc<State>);

impl Page {
    fn new() -> Self {
        Self::start(Arrival { now: 1000, ..Arrival::default() })
    }

    fn start(arrival: Arrival) -> Self {
        Self(Rc::new(State::new(arrival))).then(Action::DismissNote)
    }

    fn then(self, action: Action) -> Self {
        let state = self.0.reduce(action);
        let input = state.input.clone();
        let report = analyze(&input.sources(), &input.options);
        Self(state.reduce(Action::Receive(input, Ok(report))))
    }

    fn edit(self, text: &str, replaces_all: bool) -> Self {
        let file_id = self.workspace.shown_file().id;
        self.then(Action::Edit(Typed { file_id, text: text.into(), replaces_all, pasted: String::new() }))
    }

    fn paste(self, text: &str) -> Self {
        self.edit(text, true)
    }

    fn choose(self, version: &str) -> Self {
        self.then(Action::ChangeOption(OptionChange::KubernetesVersion(version.parse().ok())))
    }

    fn go(self, entry: Option<EntryId>, fragment: &str) -> Self {
        self.then(Action::Arrive(Arrival { entry, fragment: fragment.into(), ..Arrival::default() }))
    }

    fn reload(self) -> Self {
        let stored = |own: &Shared<Workspace>| {
            serde_json::from_str::<Draft>(&to_json(&Draft::from(&**own))).unwrap().into()
        };
        Self::start(Arrival {
            stored: self.earlier.iter().chain([&self.workspace]).map(stored).collect(),
            entry: Some(self.workspace.entry.id),
            fragment: self.workspace.fragment.clone(),
            now: self.last_id + 1000,
        })
    }

    fn text(&self) -> &str {
        &self.workspace.shown_file().text
    }

    fn is_stale(&self) -> bool {
        self.results.flags.as_ref().unwrap().is_stale
    }
}

impl std::ops::Deref for Page {
    type Target = State;

    fn deref(&self) -> &State {
        &self.0
    }
}

fn link_to(text: &str) -> String {
    let mut snapshot = Snapshot::default();
    snapshot.text = text.into();
    snapshot.to_fragment().unwrap()
}

#[test]
fn broken_text_keeps_the_last_result_only_for_the_same_kind_and_options() {
    let broken = || Page::new().paste(FLAGS).edit(&format!("{FLAGS}["), false);
    assert!(broken().is_stale() && broken().command().is_some());
    assert!(!broken().edit(FLAGS, false).is_stale());
    assert!(!broken().choose("1.30").is_stale());
    assert!(!broken().paste("apiVersion: v1\nkind: Service\nspec: [").is_stale());
}

#[test]
fn a_result_stands_in_only_for_the_one_file_that_it_came_from() {
    let broken = format!("{FLAGS}[");
    assert!(
        !Page::new().paste("apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n").paste(&broken).is_stale()
    );
    let two = || Page::new().paste(ENCRYPTION).then(Action::AddFile).paste(FLAGS);
    assert!(two().paste(&broken).is_stale());
    assert!(!two().paste("kind: Service\nspec: [").is_stale());

    let page = Page::new().paste(FLAGS).then(Action::AddFile).paste("kind: InitConfiguration\na: [");
    let page = page.then(Action::ShowFile(0)).edit(&FLAGS.replace('3', "7"), false);
    assert!(!page.is_stale() && page.command().unwrap().args.contains(&"--v=7".into()));
}

#[test]
fn the_last_valid_encryption_stays_only_while_the_text_is_meant_as_one() {
    let after = |text: &str| {
        Page::new().paste(ENCRYPTION).paste(text).results.encryption.as_ref().map(|shown| shown.is_stale)
    };
    assert_eq!(after(&ENCRYPTION.replace("identity", "identiy")), Some(true));
    assert_eq!(after(&ENCRYPTION.replace("]\n", "\n")), Some(true));
    assert_eq!(after(&ENCRYPTION.replace("Configuration", "Configuraton")), Some(true));
    for other in ["apiVersion: v1\nkind: Service\n", "apiVersion: v1\nkind: Service\nspec: [", FLAGS, ""] {
        assert_eq!(after(other), None, "{other}");
    }
}

#[test]
fn a_syntax_error_in_another_file_leaves_the_encryption_current() {
    let page = Page::new().paste(ENCRYPTION).then(Action::AddFile).paste(&format!("{FLAGS}["));
    assert!(!page.results.encryption.as_ref().unwrap().is_stale);
}

#[test]
fn removing_an_example_keeps_only_the_user_s_own_files() {
    for example in EXAMPLES {
        let page = Page::new().then(Action::LoadExample(example)).then(Action::AddFile).paste("own");
        let page = page.then(Action::RemoveFile(0));
        assert_eq!((page.workspace.files.len(), page.text()), (1, "own"));
        assert!(page.workspace.example().is_none() && page.input.options == Default::default());
    }
}

#[test]
fn a_report_for_an_older_text_is_dropped() {
    let page = Page::new();
    let older = page.input.clone();
    let state = page.paste(FLAGS).0.reduce(Action::Receive(older, Ok(Default::default())));
    assert!(state.command().is_some());
}

#[test]
fn the_selection_follows_the_cursor_but_not_a_new_version() {
    let page = Page::new().paste(FLAGS);
    assert_eq!(page.command().unwrap().component, Component::ApiServer);
    let page = page.then(Action::MoveCursor(4));
    assert_eq!(page.command().unwrap().component, Component::Scheduler);
    let etcd = Selection { component: Component::Etcd, ..Selection::of(page.command().unwrap()) };
    let page = page.then(Action::SelectCommand(etcd)).choose("1.31");
    assert_eq!(page.command().unwrap().component, Component::Etcd);
}

#[test]
fn nothing_of_an_example_stays_with_pasted_text() {
    for example in EXAMPLES {
        let page = Page::new().then(Action::LoadExample(example));
        let page = page
            .then(Action::ChangeOption(OptionChange::Variable("A".into(), Some("1".into()))))
            .paste(FLAGS);
        let mut expected = Snapshot::default();
        (expected.name, expected.text) = (UNTITLED.into(), FLAGS.into());
        assert_eq!(*page.input, expected, "{}", example.title);
    }
    assert_eq!(Page::new().choose("1.31").paste(FLAGS).input.options.kubernetes_version, "1.31".parse().ok());
}

#[test]
fn undo_restores_everything_even_after_a_reload() {
    let page = Page::new().paste(FLAGS).choose("1.31").then(Action::AddFile).paste("second");
    let page = page.then(Action::EditSecondSide(Typed {
        file_id: 0,
        text: "hidden".into(),
        replaces_all: false,
        pasted: String::new(),
    }));
    let before = page.workspace.clone();
    let page = page.then(Action::LoadExample(&EXAMPLES[3])).reload().then(Action::Undo);
    assert!(page.workspace.has_same_content(&before));
    assert_eq!(page.text(), "second");
}

#[test]
fn each_history_entry_keeps_its_own_text() {
    let page = Page::new().paste("token: real").then(Action::ShowInAddress(link_to("token: STANDIN")));
    let page = page.edit("token: real\nmore: 1", false);
    assert_eq!(page.workspace.fragment, "");
    let own = page.workspace.entry.id;
    let page = page.go(None, &link_to("theirs")).edit("theirs, edited", false);
    let theirs = page.workspace.entry.id;
    let page = page.go(Some(own), "");
    assert_eq!(page.text(), "token: real\nmore: 1");
    let page = page.reload().go(Some(theirs), "");
    assert_eq!(page.text(), "theirs, edited");
    assert_eq!(page.go(None, &link_to("theirs")).text(), "theirs");
}

#[test]
fn a_link_that_fails_never_shows_the_example_and_is_tried_again_on_reload() {
    let link = link_to(FLAGS);
    for fragment in [&link[..link.len() - 9], "v9.AAAA"] {
        let page = Page::start(Arrival { fragment: fragment.into(), ..Arrival::default() }).reload();
        assert!(page.text().is_empty() && page.alerts[0].starts_with("Couldn't open the link"));
    }
}

#[test]
fn the_first_release_s_draft_wins_over_a_link_only_if_it_had_opened_it() {
    let start = |fragment: &str| {
        let draft = format!(r#"{{"snapshot":{{"text":"draft"}},"fragment":"{fragment}"}}"#);
        let stored = vec![serde_json::from_str::<Draft>(&draft).unwrap().into()];
        Page::start(Arrival { stored, fragment: fragment.into(), now: 1000, entry: None })
    };
    assert_eq!(start(&link_to("link")).text(), "draft");
    let two_files = Page::new().paste("link").then(Action::AddFile).input.to_fragment().unwrap();
    assert_eq!(start(&two_files).text(), "link");
    assert_eq!(start(&two_files).then(Action::Undo).text(), "draft");
}
