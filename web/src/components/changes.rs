//! Shows the changes from a fix, a conversion or a comparison.

use kubeargs_core::{Change, ChangeKind, CommandChange, Conversion, Source};
use yew::prelude::*;

use super::widgets::{CopyButton, prose};
use crate::host;
use crate::workspace::base_name;

/// Longer lists are truncated, with a count of the rest.
const MAX_ITEMS: usize = 200;

pub fn truncated_list<T>(items: &[T], draw: impl Fn(&T) -> Html) -> Html {
    html! {
        <>
            {for items.iter().take(MAX_ITEMS).map(draw)}
            if items.len() > MAX_ITEMS { <p class="muted">{format!("and {} more", items.len() - MAX_ITEMS)}</p> }
        </>
    }
}

pub fn diff_line(is_added: bool, text: &str) -> Html {
    if is_added { html!(<ins>{"+ "}{text}</ins>) } else { html!(<del>{"− "}{text}</del>) }
}

/// Nodes with the same changes share one entry.
pub fn flags(commands: &[CommandChange]) -> Html {
    let mut sorted: Vec<&CommandChange> = commands.iter().collect();
    sorted.sort_by_key(|command| command.component);
    let groups: Vec<_> = sorted
        .chunk_by(|a, b| (a.component, &a.changes, &a.group) == (b.component, &b.changes, &b.group))
        .collect();
    truncated_list(&groups, |group| {
        let nodes: Vec<&str> = group.iter().map(|command| command.node.as_str()).collect();
        let of_group = group[0].group.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        html! {
            <div class="change">
                <h3>{group[0].component.as_str()}<span class="muted">{format!(" on {}{of_group}", nodes.join(" and "))}</span></h3>
                if !group[0].changes.is_empty() { <pre class="diff">{truncated_list(&group[0].changes, change)}</pre> }
                if group[0].is_shuffled { <p class="muted">{"Some flags change position, which has no effect."}</p> }
            </div>
        }
    })
}

fn change(change: &Change) -> Html {
    let lines = |is_added, values| {
        truncated_list(values, |value: &String| diff_line(is_added, &format!("--{}={value}", change.flag)))
    };
    html! {
        <>
            if change.kind == ChangeKind::Reordered { <span class="muted">{"reordered:"}</span> }
            {lines(false, &change.before)}{lines(true, &change.after)}
        </>
    }
}

pub fn file(file: &Source) -> Html {
    let saved = file.clone();
    let download = move |_| host::download(base_name(saved.name()), saved.text().as_bytes());
    html! {
        <div class="change">
            <p>{if file.name().starts_with("./") { "The config" } else { "Each control-plane node" }}{" also needs this file at "}<code>{file.name()}</code>{". "}<button class="link" onclick={download}>{"Download it"}</button></p>
            <pre>{file.text()}</pre>
        </div>
    }
}

pub fn conversion(conversion: &Conversion) -> Html {
    const MAX_SHOWN_BYTES: usize = 100_000;
    let text = &conversion.text;
    html! {
        <>
            {truncated_list(&conversion.notes, |note| html!(<p class="banner warning">{prose(note)}</p>))}
            if !text.is_empty() {
                <pre class="result" tabindex="0">{&text[..text.floor_char_boundary(MAX_SHOWN_BYTES)]}{if text.len() > MAX_SHOWN_BYTES { "…" } else { "" }}</pre>
                <p><CopyButton label="Copy" text={text.clone()} /></p>
            }
            {for conversion.files.iter().map(file)}
        </>
    }
}
