//! What passes between the stages: documents going in, and invocations coming out.

mod api_version;
mod command_line;
mod context;
mod document;
mod encryption;
mod invocation;
mod kind;
mod options;
mod rendered;

pub use command_line::{BadArg, CommandLine, FlagUse};
pub use context::Context;
pub use document::{Document, header, identify};
pub use encryption::{Chain, Encryption, Provider, split_resource};
pub use invocation::{Arg, DroppedArg, Effective, Invocation, Mount, Origin};
pub use kind::{Family, Kind};
pub use options::{Options, ReadAs};
pub use rendered::{Checked, Rendered};
