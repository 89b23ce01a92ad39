//! The files' tabs, which can be added, renamed and removed.

use gloo::timers::callback::Timeout;
use kubeargs_core::{Report, Severity};
use web_sys::{HtmlElement, HtmlInputElement};
use yew::prelude::*;

use super::Dispatch;
use super::widgets::count;
use crate::host;
use crate::state::Action;
use crate::workspace::Workspace;

#[derive(PartialEq)]
pub struct Tab {
    name: String,
    errors: usize,
}

/// With one file, the count of errors would only repeat the one in Problems.
pub fn tabs_of(workspace: &Workspace, report: Option<&Report>) -> Vec<Tab> {
    let problems = report.filter(|_| workspace.files.len() > 1).map_or(&[][..], |report| &report.diagnostics);
    let errors = |name: &str| {
        problems.iter().filter(|one| one.severity == Severity::Error && one.location.file == name).count()
    };
    workspace.files.iter().map(|file| Tab { name: file.name.clone(), errors: errors(&file.name) }).collect()
}

#[derive(PartialEq, Properties)]
pub struct FileTabsProps {
    pub tabs: Vec<Tab>,
    pub shown: usize,
    pub dispatch: Dispatch,
}

pub struct FileTabs {
    is_renaming: bool,
    /// The shown file's tab, or the field for its new name, takes the focus after the next render.
    takes_focus: bool,
    current: NodeRef,
}

pub enum Message {
    StartRenaming,
    /// With the new name, unless it was cancelled.
    StopRenaming(Option<String>),
    Key(KeyboardEvent),
}

impl Component for FileTabs {
    type Message = Message;
    type Properties = FileTabsProps;

    fn create(_: &Context<Self>) -> Self {
        Self { is_renaming: false, takes_focus: false, current: NodeRef::default() }
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        let FileTabsProps { tabs, shown, dispatch } = context.props();
        match message {
            Message::StartRenaming => (self.is_renaming, self.takes_focus) = (true, true),
            Message::StopRenaming(name) => {
                if let (true, Some(name)) = (std::mem::take(&mut self.is_renaming), name) {
                    dispatch.emit(Action::RenameFile(name));
                }
            }
            Message::Key(event) => {
                let typed = || event.target_unchecked_into::<HtmlInputElement>().value();
                match (&*event.key(), self.is_renaming) {
                    ("Enter", true) => {
                        _ = Component::update(self, context, Message::StopRenaming(Some(typed())))
                    }
                    ("Escape", true) => self.is_renaming = false,
                    ("F2", false) => self.is_renaming = true,
                    ("ArrowLeft", false) => {
                        dispatch.emit(Action::ShowFile((shown + tabs.len() - 1) % tabs.len()))
                    }
                    ("ArrowRight", false) => dispatch.emit(Action::ShowFile((shown + 1) % tabs.len())),
                    ("Delete", false) => dispatch.emit(Action::RemoveFile(*shown)),
                    _ => return false,
                }
                self.takes_focus = event.key() != "Delete";
            }
        }
        true
    }

    /// A new result must not redraw the field, which would discard what was typed into it.
    fn changed(&mut self, context: &Context<Self>, old: &FileTabsProps) -> bool {
        let [old, new] = [old, context.props()].map(|props| &props.tabs[props.shown].name);
        self.is_renaming &= old == new;
        !self.is_renaming
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let FileTabsProps { tabs, dispatch, .. } = context.props();
        // A tab list may contain only tabs, so it owns them from outside, and their buttons stay next to them.
        let ids: Vec<String> = (0..tabs.len()).map(id_of).collect();
        html! {
            <>
                <div role="tablist" aria-label="Files" aria-owns={ids.join(" ")} />
                <div class="file-tabs">{for (0..tabs.len()).map(|position| self.tab(context, position))}</div>
                <button class="quiet icon" aria-label="New file" title="New file" onclick={dispatch.reform(|_| Action::AddFile)}>{"+"}</button>
            </>
        }
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        host::scroll_to_current_tab();
        if std::mem::take(&mut self.takes_focus) {
            let current = self.current.clone();
            // After the render that a dispatched action causes.
            Timeout::new(0, move || _ = current.cast::<HtmlElement>().map(|element| element.focus()))
                .forget();
        }
    }
}

impl FileTabs {
    fn tab(&self, context: &Context<Self>, position: usize) -> Html {
        let (FileTabsProps { tabs, shown, dispatch }, link) = (context.props(), context.link());
        let (Tab { name, errors }, is_shown) = (&tabs[position], position == *shown);
        let (onkeydown, rename) = (link.callback(Message::Key), link.callback(|_| Message::StartRenaming));
        let node = if is_shown { self.current.clone() } else { NodeRef::default() };
        let field = |event: &FocusEvent| event.target_unchecked_into::<HtmlInputElement>();
        html! {
            <span class={classes!("file-tab", is_shown.then_some("current"))}>
                if is_shown && self.is_renaming {
                    <input
                        ref={node}
                        aria-label="File name"
                        style={format!("width: {}ch", name.chars().count())}
                        value={name.clone()}
                        {onkeydown}
                        onfocus={move |event| field(&event).select()}
                        onblur={link.callback(move |event| Message::StopRenaming(Some(field(&event).value())))}
                    />
                } else {
                    <button
                        ref={node}
                        role="tab"
                        id={id_of(position)}
                        aria-selected={is_shown.to_string()}
                        tabindex={if is_shown { "0" } else { "-1" }}
                        title={name.clone()}
                        onclick={dispatch.reform(move |_| Action::ShowFile(position))}
                        ondblclick={rename.clone()}
                        {onkeydown}
                    >{name}</button>
                }
                if *errors > 0 { <span class="badge error" title={count(*errors, "error")}>{errors}</span> }
                // On other tabs these are invisible, but keep their room, so that no tab moves under the pointer.
                <button class="quiet icon" aria-label={format!("Rename {name}")} title="Rename" onclick={rename}>{"✎"}</button>
                <button class="quiet icon" aria-label={format!("Remove {name}")} title="Remove" onclick={dispatch.reform(move |_| Action::RemoveFile(position))}>{"✕"}</button>
            </span>
        }
    }
}

fn id_of(position: usize) -> String {
    format!("file-tab-{position}")
}
