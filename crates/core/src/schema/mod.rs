//! One checker for every schema.

mod args;
mod check;
pub mod coerced;
mod consumer;
pub mod duplicates;
pub mod limits;
mod scalars;
mod table;
pub mod unknown;
pub mod wrong_type;

pub use args::{ArgsAt, ArgsField, ArgsForm};
pub use check::Checker;
pub use consumer::Consumer;
pub use scalars::Scalars;
pub use table::{Field, Schema, Shape, Type};
