//! What passes between the stages: documents going in, and invocations coming out.

mod api_version;
mod command_line;
mod document;
mod invocation;
mod kind;
mod options;

pub use command_line::{BadArg, CommandLine, FlagUse};
pub use document::{Document, header, identify};
pub use invocation::{Arg, DroppedArg, Effective, Invocation, Mount, Origin};
pub use kind::{Family, Kind};
pub use options::{Options, ReadAs};
