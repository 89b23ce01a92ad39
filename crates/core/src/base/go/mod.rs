//! Values as Go and the Kubernetes libraries parse them, quirks included.

mod flag;
pub mod label;
pub mod net;
mod number;
pub mod regexp;
pub mod text;

pub use flag::{boolean, csv};
pub use number::{SECOND, duration, integer, is_quantity, quantity};
