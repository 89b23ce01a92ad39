//! Values as Go and the Kubernetes libraries parse them, quirks included.

pub mod net;
mod number;
pub mod text;

pub use number::{duration, integer, is_quantity};
