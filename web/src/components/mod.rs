//! The page's components. `App` owns the state. The others take data as props and report through callbacks.

mod app;
mod changes;
mod compare;
mod convert;
mod editor;
mod encryption;
mod file_buttons;
mod fix;
mod flag_list;
mod flags;
mod hooks;
mod notice;
mod option_menus;
mod problems;
mod session;
mod share;
mod share_preview;
mod toolbar;
mod unchecked;
mod versions;
mod widgets;

pub use app::App;
