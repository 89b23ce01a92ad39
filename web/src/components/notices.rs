//! The messages below the header.

use yew::prelude::*;

use super::Dispatch;
use super::widgets::prose;
use crate::state::{Action, State};

pub fn notices(state: &State, dispatch: &Dispatch) -> Html {
    let notice = |class: &'static str, text: &str, dismiss: fn(MouseEvent) -> Action| {
        html! {
            if !text.is_empty() {
                <p {class}>
                    <span>{prose(text)}</span>
                    <button class="quiet" aria-label="Dismiss" onclick={dispatch.reform(dismiss)}>{"✕"}</button>
                </p>
            }
        }
    };
    // The live region must exist before its content does, or screen readers miss the message.
    html! {
        <div role="status">
            {notice("notice error", &state.alerts.join(" "), |_| Action::DismissAlerts)}
            {notice("notice", &state.workspace.entry.note, |_| Action::DismissNote)}
        </div>
    }
}
