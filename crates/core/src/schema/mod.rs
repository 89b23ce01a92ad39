//! One checker for every schema.

mod args;
mod check;
mod consumer;
mod duplicates;
mod limits;
mod scalars;
mod table;
mod unknown;

pub use args::{ArgsAt, ArgsField, ArgsForm};
pub use check::Checker;
pub use consumer::Consumer;
pub use scalars::Scalars;
pub use table::{Field, Schema, Shape, Type};
