//! The messages about the page itself.

use gloo::timers::callback::Timeout;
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

#[derive(PartialEq, Properties)]
pub struct SlowCheckProps {
    pub is_checking: bool,
}

/// Says that the results are out of date, but only once the next ones are late.
#[function_component]
pub fn SlowCheck(SlowCheckProps { is_checking }: &SlowCheckProps) -> Html {
    // A timer, because a CSS animation on each keystroke delays the frame that shows the result.
    const LATE_MS: u32 = 400;
    let is_late = use_state_eq(|| false);
    let setter = is_late.setter();
    use_effect_with(*is_checking, move |is_checking| {
        setter.set(false);
        let timeout = is_checking.then(|| Timeout::new(LATE_MS, move || setter.set(true)));
        move || drop(timeout)
    });
    html!(<p class="checking" data-checking={is_checking.to_string()} hidden={!*is_late}>{"Checking… What you see is out of date."}</p>)
}
