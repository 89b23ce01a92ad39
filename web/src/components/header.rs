//! The page's header: what it is for, and the ways to another config.

use yew::prelude::*;

use super::Dispatch;
use super::help::Help;
use super::share::Share;
use super::widgets::{Menu, count, menu_item};
use crate::examples::{EXAMPLES, Example};
use crate::shared::Shared;
use crate::state::{Action, State};
use crate::workspace::Workspace;

pub fn header(state: &State, dispatch: &Dispatch) -> Html {
    html! {
        <header>
            <h1>{"kube"}<span>{"args"}</span></h1>
            <p class="purpose">{"See the errors and exact flags of a Kubernetes control-plane config. It stays in your browser."}</p>
            <nav aria-label="Page">
                <Menus earlier={state.earlier.clone()} can_undo={state.previous().is_some()} {dispatch} />
                <Share input={&state.input} {dispatch} />
            </nav>
        </header>
    }
}

#[derive(PartialEq, Properties)]
struct MenusProps {
    earlier: Shared<Vec<Shared<Workspace>>>,
    can_undo: bool,
    dispatch: Dispatch,
}

#[function_component]
fn Menus(MenusProps { earlier, can_undo, dispatch }: &MenusProps) -> Html {
    let example = |example: &'static Example| {
        menu_item(example.title, example.description, dispatch.reform(move |_| Action::LoadExample(example)))
    };
    let earlier = earlier_items(earlier, dispatch);
    html! {
        <>
            if *can_undo {
                <button title="Go back to what you had before this config was opened or rewritten" onclick={dispatch.reform(|_| Action::Undo)}>{"Undo"}</button>
            }
            if !earlier.is_empty() { <Menu label="Earlier"><p class="muted form">{"Your earlier configs in this browser tab, newest first."}</p>{for earlier}</Menu> }
            <Menu label="Examples">{for EXAMPLES.iter().map(example)}</Menu>
            <Help />
        </>
    }
}

/// The user's own configs that this tab has held, newest first, numbered in the order that they were left. Back can't reach all of them.
fn earlier_items(earlier: &[Shared<Workspace>], dispatch: &Dispatch) -> Vec<Html> {
    const MAX_NAMES: usize = 3;
    let mut listed: Vec<&Workspace> = Vec::new();
    for workspace in earlier.iter().rev().filter(|workspace| workspace.has_own_text()) {
        if !listed.iter().any(|other| other.has_same_content(workspace)) {
            listed.push(workspace);
        }
    }
    let item = |(index, workspace): (usize, &Workspace)| {
        let (id, files) = (workspace.entry.id, &workspace.files);
        let names: Vec<&str> = files.iter().take(MAX_NAMES).map(|file| &*file.name).collect();
        let more = if files.len() > MAX_NAMES { ", …" } else { "" };
        let title = format!("{}. {}{more}", listed.len() - index, names.join(", "));
        let lines = files.iter().map(|file| file.text.lines().count()).sum();
        let kind = files[0].text.lines().find_map(|line| line.strip_prefix("kind:"));
        let start = kind.unwrap_or_else(|| files[0].text.trim().lines().next().unwrap_or_default());
        let detail = format!("{}: {}", count(lines, "line"), &start[..start.floor_char_boundary(48)]);
        menu_item(&title, &detail, dispatch.reform(move |_| Action::Restore(id)))
    };
    listed.iter().copied().enumerate().map(item).collect()
}
