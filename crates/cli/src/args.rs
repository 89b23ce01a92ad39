//! The command line.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use kubeargs_core::{Code, ConvertTo, Options, ReadAs, Report, Source, Version, analyze};

use crate::installer_versions::InstallerVersionArgs;
use crate::project::{IgnoredCode, Project};

/// Checks Kubernetes control-plane config, and prints the exact flags that each component gets.
#[derive(Parser)]
#[command(name = "kubeargs", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub task: Task,
}

const EXIT_STATUS: &str =
    "Exit status: 0 if no errors were found, 1 if any were, 2 for invalid usage or an unreadable file.";

// Building the options of every subcommand would take a tenth of a short run.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Task {
    /// Report problems in files, folders or standard input
    Check(CheckArgs),
    /// Print each component's flags in order, then any problems
    Render(CheckArgs),
    /// Print the config with fixes applied
    Fix(FixArgs),
    /// Convert to a newer API version, or rewrite your flags for another installer
    Convert(ConvertArgs),
    /// Show what changes between two files or folders, or for one between two Kubernetes versions
    Diff(DiffArgs),
    /// Check against every Kubernetes release, and show what breaks in each
    Releases(ReleasesArgs),
    /// Check a file on every save, and keep showing the last valid result
    Watch(WatchArgs),
    /// Print a link that opens the config in the web page, with secrets redacted
    Link(LinkArgs),
    /// Run a language server on standard input and output
    Lsp {
        /// Some editors pass this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Explain a diagnostic code, or list them all
    Explain { code: Option<Code> },
}

impl Task {
    pub fn analysis(&mut self) -> Option<&mut AnalysisArgs> {
        match self {
            Self::Check(CheckArgs { analysis, .. })
            | Self::Render(CheckArgs { analysis, .. })
            | Self::Fix(FixArgs { analysis, .. })
            | Self::Convert(ConvertArgs { analysis, .. })
            | Self::Diff(DiffArgs { analysis, .. })
            | Self::Releases(ReleasesArgs { analysis, .. })
            | Self::Watch(WatchArgs { analysis, .. })
            | Self::Link(LinkArgs { analysis, .. }) => Some(analysis),
            Self::Lsp { .. } | Self::Completions { .. } | Self::Explain { .. } => None,
        }
    }
}

#[derive(Args)]
pub struct CheckArgs {
    /// Files and folders; with `-` or no path, reads standard input
    pub paths: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Read all files as one set, even those that don't refer to each other
    #[arg(long)]
    pub together: bool,
    /// Fail on warnings too; `--deny-warnings=false` overrides the project file
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub deny_warnings: Option<bool>,
    /// Hide diagnostics with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    pub ignore: Vec<IgnoredCode>,
    /// Skip files that are not control-plane config, even if you name them (in folders they are always skipped)
    #[arg(long)]
    pub skip_unrelated: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct FixArgs {
    /// The config file, or `-` for standard input; several files need `--write` or `--diff`
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Also apply fixes that change the flags or how resources are encrypted
    #[arg(long = "unsafe")]
    pub is_unsafe: bool,
    #[command(flatten)]
    pub output: EditArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// The config file, or `-` for standard input
    pub path: PathBuf,
    /// `v1beta4` (kubeadm), `v1beta2` (Cluster API) and `authentication-config` (from OIDC flags) convert the whole file; the others print a snippet
    #[arg(long, value_name = "TARGET", value_parser = one_of(ConvertTo::ALL, ConvertTo::as_str))]
    pub to: ConvertTo,
    #[command(flatten)]
    pub output: EditArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct EditArgs {
    /// Print a diff instead of the new config
    #[arg(long)]
    pub diff: bool,
    /// Edit the file in place
    #[arg(long)]
    pub write: bool,
}

#[derive(Args)]
pub struct DiffArgs {
    /// The old config, or a folder
    pub before: PathBuf,
    /// The new config or folder, a static Pod or a `ps` line; omit it and pass `--to` to preview an upgrade
    #[arg(required_unless_present = "to")]
    pub after: Option<PathBuf>,
    /// The Kubernetes version for the old config
    #[arg(long, value_name = "VERSION")]
    pub from: Option<Version>,
    /// The Kubernetes version for the new config
    #[arg(long, value_name = "VERSION")]
    pub to: Option<Version>,
    /// The output format
    #[arg(long, value_enum, default_value_t = DataFormat::Text)]
    pub format: DataFormat,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct ReleasesArgs {
    /// Files, which are read as one set, or folders; with `-` or no path, reads standard input
    pub paths: Vec<PathBuf>,
    /// The output format
    #[arg(long, value_enum, default_value_t = DataFormat::Text)]
    pub format: DataFormat,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DataFormat {
    Text,
    Json,
    Yaml,
    Markdown,
}

#[derive(Args)]
pub struct LinkArgs {
    /// The config file, or `-` for standard input; several files are checked together
    #[arg(required = true)]
    pub paths: Vec<PathBuf>,
    /// Where the kubeargs page is hosted
    #[arg(long, value_name = "URL")]
    pub base_url: String,
    /// Don't redact secrets
    #[arg(long)]
    pub keep_secrets: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct WatchArgs {
    /// The config file
    pub path: PathBuf,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct AnalysisArgs {
    /// Use this version instead of the one in the input; `1.34` means the latest 1.34 patch
    #[arg(long, value_name = "VERSION")]
    pub kubernetes_version: Option<Version>,
    #[command(flatten)]
    pub installer_versions: InstallerVersionArgs,
    /// The node's IP address, if the input doesn't set it
    #[arg(long, value_name = "ADDRESS")]
    pub node_ip: Option<IpAddr>,
    /// The node's hostname, if the input doesn't set it
    #[arg(long, value_name = "NAME")]
    pub node_name: Option<String>,
    /// Set a value for clusterctl's `${NAME}` or Terraform's `var.NAME`
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment)]
    pub set: Vec<(String, String)>,
    /// Read a fragment as this format, instead of detecting it
    #[arg(long = "as", value_name = "FORMAT", value_parser = one_of(ReadAs::ALL, ReadAs::as_str))]
    pub read_as: Option<ReadAs>,
    /// Also show how this resource is encrypted, for example `deployments.apps`
    #[arg(long, value_name = "NAME")]
    pub resource: Vec<String>,
    /// Don't look for a `.kubeargs.yaml`
    #[arg(long)]
    pub no_project_file: bool,
    #[arg(skip)]
    pub project: Project,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Yaml,
    Sarif,
    Github,
}

impl AnalysisArgs {
    pub fn analyze(&self, sources: &[Source]) -> Report {
        let mut report = analyze(sources, &self.options());
        report.diagnostics.retain(|diagnostic| !self.project.ignores(diagnostic.code));
        for encryption in &mut report.encryption {
            let requested: Vec<_> = self.resource.iter().map(|name| encryption.chain_for(name)).collect();
            encryption.chains.retain(|chain| requested.iter().all(|other| other.resource != chain.resource));
            encryption.chains.splice(..0, requested);
        }
        report
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.kubernetes_version = self.kubernetes_version;
        options.installer_versions.clone_from(&self.installer_versions.0);
        options.node_ip = self.node_ip.map(|address| address.to_string());
        options.node_name.clone_from(&self.node_name);
        options.variables = self.set.iter().cloned().collect();
        options.read_as = self.read_as;
        self.project.complete(options)
    }
}

#[derive(Debug, thiserror::Error)]
enum ValueError {
    #[error("expected NAME=VALUE")]
    NotAnAssignment,
    #[error("unknown name")]
    UnknownName,
}

fn parse_assignment(text: &str) -> Result<(String, String), ValueError> {
    let (name, value) = text.split_once('=').ok_or(ValueError::NotAnAssignment)?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Parses one of the core's named enums, and lists its names in the help.
fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|value| name(*value))).try_map(move |text| {
        all.iter().copied().find(|value| name(*value) == text).ok_or(ValueError::UnknownName)
    })
}
