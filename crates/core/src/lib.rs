//! Reads Kubernetes control-plane config, and reports its faults and the exact flags that each
//! component gets.
//!
//! The crate is pure: it touches no file, clock or network. Broken text is ordinary input.
//!
//! ```
//! use kubeargs_core::{Code, Options, Source, analyze};
//!
//! let text = "apiVersion: kubeadm.k8s.io/v1beta3\nkind: ClusterConfiguration\napiserver: {}\n";
//! let report = analyze(&[Source::new("kubeadm.yaml", text)], &Options::default());
//! assert_eq!(report.diagnostics[0].code, Code::UnknownField);
//! assert!(report.commands[0].args.contains(&"--secure-port=6443".to_owned()));
//! ```

mod allowance;
mod analysis;
mod assist;
mod catalog;
mod code;
mod compare;
mod document;
mod edit;
mod encryption;
mod excuses;
mod explain;
mod go;
mod ignores;
mod input;
mod installers;
mod invocation;
mod limits;
mod ordering;
mod patching;
mod problem;
mod publish;
mod read;
mod report;
mod rules;
mod schema;
mod secrets;
mod server_files;
mod share;
mod span;
mod template;
mod version;
mod wording;

pub use assist::{Suggestion, Suggestions, suggest};
pub use code::{Code, ParseCodeError, Severity};
pub use compare::{Change, ChangeKind, CommandChange, Comparison, Risk, compare};
pub use edit::Edit;
pub use edit::convert::{Conversion, ConvertError, ConvertTo, convert};
pub use edit::fix::{Fix, fixes, next_fix};
pub use encryption::{Chain, Encryption, Provider};
pub use explain::Explanation;
pub use input::{Options, ReadAs, Source};
pub use report::*;
pub use share::{LinkError, Replaced, SecondSide, Snapshot};
pub use version::{ParseVersionError, Version};

/// Checks the sources as one set of documents, and renders every command that they describe.
pub fn analyze(sources: &[Source], options: &Options) -> Report {
    publish::report(analysis::run(sources, options))
}

/// The same as `analyze`, without `commands` and `encryption`, and faster for that.
pub fn check(sources: &[Source], options: &Options) -> Report {
    let mut analysis = analysis::run(sources, options);
    analysis.invocations.clear();
    analysis.encryption.clear();
    publish::report(analysis)
}
