//! Reads Kubernetes control-plane config, and reports its problems and the exact flags that each
//! component gets.
//!
//! The crate is pure: it touches no file, clock or network. Broken text is ordinary input.
//!
//! ```
//! use kubeargs_core::{Code, Options, Source, analyze};
//!
//! let text = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\napiserver: {}\n";
//! let report = analyze(&[Source::new("kubeadm.yaml", text)], &Options::default());
//! assert_eq!(report.diagnostics[0].code, Code::UnknownField);
//! assert!(report.commands[0].args.contains(&"--secure-port=6443".to_owned()));
//! ```

// The layers, from the bottom up. Each imports only from those listed before it.
mod base;

mod diagnostic;

mod syntax;

mod secrets;

mod catalog;

mod schema;

mod model;

mod rules;

mod installers;

mod pipeline;

mod privacy;

mod api;

mod features;

pub use api::{
    Command, Diagnostic, Document, Dropped, Flag, Related, Release, ReleaseResult, Report, Unchecked,
    Variable, analyze, check, installer_versions, releases,
};
pub use base::{
    Component, InstallerVersion, Location, NodeRole, ParseInstallerVersionError, ParseVersionError, Source,
    Version,
};
pub use catalog::{Evidence, VersionSource};
pub use diagnostic::{Code, Explanation, ParseCodeError, Severity, UncheckedKind};
pub use features::assist::{Completion, Suggestion, Suggestions, suggest};
pub use features::compare::{Change, ChangeKind, CommandChange, Comparison, Risk, compare};
pub use features::convert::{ConvertError, convert, convert_together};
pub use features::fix::{Fix, FixSummary, Fixed, fix_all, fixes, fixes_together, next_fix};
pub use features::repository::{InputSet, Scan, input_sets};
pub use features::share::{LinkError, Replaced, SecondSide, Snapshot};
pub use model::{Chain, Conversion, ConvertTo, Effective, Encryption, Options, Origin, Provider, ReadAs};

pub use syntax::edit::Edit;
