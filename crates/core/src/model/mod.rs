//! What passes between the stages, and the trait that every installer implements.

pub mod api_version;
mod command_line;
mod context;
mod conversion;
mod document;
mod encryption;
pub mod fragment;
mod gates;
mod installer;
mod invocation;
mod kind;
mod migration;
mod moved_field;
mod node_setup;
mod options;
mod plan;
mod rendered;
mod site;

pub use command_line::{BadArg, CommandLine, FlagUse};
pub use context::Context;
pub use conversion::{Conversion, ConvertTo, Flags, SnippetRequest};
pub use document::{Document, header, identify};
pub use encryption::{Chain, Encryption, Provider, split_resource};
pub use fragment::{Clues, Confidence, Fragment, Match, guess_component};
pub use gates::{GateItem, minor_in};
pub use installer::{About, Installer, InstallerId, Keywords};
pub use invocation::{Arg, DroppedArg, Effective, Invocation, KUBELET_UNIT_FLAGS, Mount, Origin};
pub use kind::{Format, Kind, group_of};
pub use migration::{Migration, Pass, new_document};
pub use moved_field::{Destination, MovedField};
pub use node_setup::NodeSetup;
pub use options::{Options, ReadAs};
pub use plan::{Plan, Repeats, Volume};
pub use rendered::{Checked, Rendered};
pub use site::Site;
