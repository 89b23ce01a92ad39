//! What every other layer builds on: source locations, versions, components, limits and Go's parsing rules.

mod budget;
mod component;
pub mod go;
mod installer_version;
pub mod limits;
mod named_enum;
mod order;
mod source;
mod span;
mod version;

pub use budget::{Budget, Cost};
pub use component::{Component, NodeRole};
pub use installer_version::{InstallerVersion, ParseInstallerVersionError};
pub(crate) use named_enum::named_enum;
pub use order::{Gather, Order};
pub use source::Source;
pub use span::{Location, Sources, Span};
pub use version::{ParseVersionError, Version};
