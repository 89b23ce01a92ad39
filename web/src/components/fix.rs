use kubeargs_core::{Edit, Fix};
use yew::prelude::*;

use super::Page;
use super::changes::{self, diff_line};
use super::widgets::{Dialog, prose};

#[derive(PartialEq, Properties)]
pub struct FixProps {
    pub page: Page,
    pub fix: Fix,
    /// It was made for the text as it stands now.
    pub is_current: bool,
}

#[function_component]
pub fn FixButton(FixProps { page, fix, is_current }: &FixProps) -> Html {
    let is_open = use_state(|| false);
    let [open, close] = [true, false].map(|wanted| {
        let setter = is_open.setter();
        Callback::from(move |()| setter.set(wanted))
    });
    let apply = {
        let (page, fix, close) = (page.clone(), fix.clone(), close.clone());
        move |_| {
            close.emit(());
            let reminder = fix.file.as_ref().map(|file| {
                format!(" The nodes also need `{}`, which this page no longer sees.", file.name())
            });
            let notice = format!("Applied: {}.{}", fix.title, reminder.unwrap_or_default());
            fix.apply(&page.state.input.text).into_iter().for_each(|text| page.replace_text(text, &notice));
            page.editor.iter().for_each(|editor| editor.focus());
        }
    };
    html! {
        <div class="fix">
            <button disabled={!is_current} onclick={open.reform(drop)}><strong>{"Fix: "}</strong>{prose(&fix.title)}</button>
            if *is_open && *is_current {
                <Dialog title={fix.title.clone()} on_close={close}>
                    <h3>{"The edit"}</h3>
                    {hunks(&page.state.input.text, &fix.edits)}
                    {fix.file.as_ref().map(changes::file).unwrap_or_default()}
                    if fix.is_safe {
                        <p class="banner fine">{"No flag changes."}</p>
                    } else {
                        <p class="banner warning">{if fix.changes.is_empty() { "This changes more than the text: the encryption, the order of the flags, or what may be written to." } else { "This changes the flags." }}</p>
                        {changes::flags(&fix.changes)}
                    }
                    <p class="actions"><button class="primary" onclick={apply}>{"Apply"}</button></p>
                </Dialog>
            }
        </div>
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
                {changes::capped(&old[..old.len() - same], |line| diff_line(false, line))}
                {changes::capped(&new[..new.len() - same], |line| diff_line(true, line))}
            </pre>
        }
    };
    edits.chunk_by(|a, b| b.start < line_end(a.end)).map(hunk).collect()
}
