//! The page's components. `App` owns the state. The others take the data that they show, and dispatch actions.

mod app;
mod changes;
mod compare;
mod convert;
mod editor;
mod encryption;
mod file_buttons;
mod file_pane;
mod file_tabs;
mod fix;
mod flag_list;
mod flags;
mod header;
mod help;
mod hooks;
mod links;
mod notices;
mod option_menus;
mod problem;
mod problems;
mod release_strip;
mod session;
mod settings;
mod share;
mod share_preview;
mod versions;
mod widgets;

pub use app::App;

type Dispatch = yew::Callback<crate::state::Action>;
