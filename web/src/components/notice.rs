//! The message below the toolbar.

use yew::prelude::*;

use super::widgets::prose;
use crate::state::{Notice, Replacement};

#[derive(PartialEq, Properties)]
pub struct NoticeBarProps {
    pub notice: Option<Notice>,
    pub on_undo: Callback<Replacement>,
    pub on_dismiss: Callback<()>,
}

#[function_component]
pub fn NoticeBar(NoticeBarProps { notice, on_undo, on_dismiss }: &NoticeBarProps) -> Html {
    // The live region must exist before its content does, or screen readers miss the message.
    html! {
        <div role="status">
            if let Some(notice) = notice {
                <p class={classes!("notice", notice.is_error.then_some("error"))}>
                    <span>{prose(&notice.text)}</span>
                    if let Some(previous) = notice.undo.clone() {
                        <button class="link" onclick={on_undo.reform(move |_| Replacement::all((*previous).clone(), "Undone."))}>{"Undo"}</button>
                    }
                    <button class="quiet" aria-label="Dismiss" onclick={on_dismiss.reform(drop)}>{"✕"}</button>
                </p>
            }
        </div>
    }
}
