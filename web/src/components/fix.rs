//! A problem's Fix button, and its preview dialog.

use kubeargs_core::{Edit, Fix, Snapshot, Source};
use yew::prelude::*;

use super::Dispatch;
use super::changes::{self, diff_line};
use super::widgets::{Dialog, prose};
use crate::shared::Shared;
use crate::state::{Action, Rewrite};

#[derive(PartialEq, Properties)]
pub struct FixButtonProps {
    pub fix: Fix,
    pub input: Shared<Snapshot>,
    /// Whether the fix was computed for this input.
    pub is_current: bool,
    pub dispatch: Dispatch,
}

#[function_component]
pub fn FixButton(FixButtonProps { fix, input, is_current, dispatch }: &FixButtonProps) -> Html {
    let is_open = use_state(|| false);
    let [open, close] = [true, false].map(|value| {
        let setter = is_open.setter();
        Callback::from(move |()| setter.set(value))
    });
    html! {
        <div class="fix">
            <button disabled={!is_current} onclick={open.reform(drop)}><strong>{"Fix: "}</strong>{prose(&fix.title)}</button>
            if *is_open && *is_current { {preview(fix, input, dispatch, close)} }
        </div>
    }
}

fn preview(fix: &Fix, input: &Snapshot, dispatch: &Dispatch, on_close: Callback<()>) -> Html {
    let (sources, own) = (input.sources(), (fix.location.file.clone(), fix.edits.clone()));
    let (mut files, mut diffs) = (Vec::new(), Vec::new());
    for (name, edits) in [&own].into_iter().chain(&fix.other_edits) {
        let mut part = fix.clone();
        part.edits.clone_from(edits);
        let old = sources.iter().find(|source| source.name() == name).map_or("", Source::text);
        let Some(new) = part.apply(old) else { return Html::default() };
        files.push(Source::new(name, new));
        diffs.push(html!(if !edits.is_empty() { <h3>{"Changes to "}{name}</h3>{hunks(old, edits)} }));
    }
    let rewrite = Rewrite {
        files,
        new_files: Vec::from_iter(fix.file.clone()),
        note: format!("Applied: {}.", fix.title),
    };
    let (dispatch, close) = (dispatch.clone(), on_close.clone());
    let apply = move |_| {
        close.emit(());
        dispatch.emit(Action::Rewrite(rewrite.clone()));
    };
    html! {
        <Dialog title={fix.title.clone()} {on_close}>
            {for diffs}
            {fix.file.as_ref().map(changes::file).unwrap_or_default()}
            {for fix.notes.iter().map(|note| html! { <p class="banner warning">{prose(&format!("Note: {note}."))}</p> })}
            if fix.is_safe {
                <p class="banner ok">{"The flags stay the same."}</p>
            } else {
                <p class="banner warning">{if fix.changes.is_empty() { "This changes how the cluster runs: its encryption, the order of its flags, or which mounts are writable." } else { "This changes the flags." }}</p>
                {changes::flags(&fix.changes)}
            }
            <p class="actions"><button class="primary" onclick={apply}>{"Apply"}</button></p>
        </Dialog>
    }
}

/// The lines that the edits touch, before and after.
fn hunks(text: &str, edits: &[Edit]) -> Html {
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |found| found + 1);
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |found| at + found + 1);
    let hunk = |edits: &[Edit]| {
        let (start, end) = (line_start(edits[0].start), line_end(edits[edits.len() - 1].end));
        let (mut new, mut done) = (String::new(), start);
        for edit in edits {
            new.extend([&text[done..edit.start], &edit.text]);
            done = edit.end;
        }
        new += &text[done..end];
        let (old, new): (Vec<&str>, Vec<&str>) = (text[start..end].lines().collect(), new.lines().collect());
        let same = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        html! {
            <pre class="diff">
                <span class="muted">{format!("line {}", text[..start].matches('\n').count() + 1)}</span>
                {changes::truncated_list(&old[..old.len() - same], |line| diff_line(false, line))}
                {changes::truncated_list(&new[..new.len() - same], |line| diff_line(true, line))}
            </pre>
        }
    };
    edits.chunk_by(|a, b| b.start < line_end(a.end)).map(hunk).collect()
}
