//! Problems in the input: their codes, wording and explanations.

mod code;
mod explanation;
mod gap;
mod problem;
mod remedy;
pub mod wording;

pub use code::{Code, ParseCodeError, Severity};
pub use explanation::Explanation;
pub use gap::{Gap, UncheckedKind};
pub use problem::{Located, Problem, Problems};
pub use remedy::Remedy;
