//! The command line.

use std::net::IpAddr;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use kubeargs_core::{Code, ConvertTo, Options, ReadAs, Report, Source, Version, analyze, check};

/// Checks Kubernetes control-plane config, and prints the exact flags that each component gets.
#[derive(Parser)]
#[command(name = "kubeargs", version, after_help = EXIT_STATUS)]
pub struct Cli {
    #[command(subcommand)]
    pub task: Task,
}

const EXIT_STATUS: &str =
    "Exit status: 0 without errors, 1 with errors, 2 for a wrong call or an unreadable file.";

#[derive(Subcommand)]
pub enum Task {
    /// Report every problem
    Check(CheckArgs),
    /// Print each component's flags in order, and every problem
    Render(CheckArgs),
    /// Print the text with its problems fixed
    Fix(FixArgs),
    /// Convert to a newer API version, or write your flags for another installer
    Convert(ConvertArgs),
    /// Show what changes between two files, or one file on two releases
    Diff(DiffArgs),
    /// Check a file after each change, and keep showing the last valid result
    Watch(WatchArgs),
    /// Print a permalink to the page, with secrets replaced
    Link(LinkArgs),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Explain a diagnostic code, or list them all
    Explain { code: Option<Code> },
}

#[derive(Args)]
pub struct CheckArgs {
    /// Files and folders; `-` or none reads standard input
    pub paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Read all files as one set, so that they can refer to each other
    #[arg(long)]
    pub together: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Leave out diagnostics of this code
    #[arg(long, value_name = "CODE", value_delimiter = ',', value_parser = ignorable)]
    pub ignore: Vec<Code>,
    /// Skip named files that are about something else, as is done in folders
    #[arg(long)]
    pub skip_unrelated: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct FixArgs {
    /// `-` reads standard input
    pub path: PathBuf,
    /// Also apply fixes that change the flags, or what encrypts what
    #[arg(long = "unsafe")]
    pub is_unsafe: bool,
    #[command(flatten)]
    pub output: EditArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct ConvertArgs {
    /// `-` reads standard input
    pub path: PathBuf,
    /// `v1beta4` (kubeadm) and `v1beta2` (Cluster API) convert in place; the others give a snippet
    #[arg(long, value_name = "TARGET", value_parser = one_of(ConvertTo::ALL, ConvertTo::as_str))]
    pub to: ConvertTo,
    #[command(flatten)]
    pub output: EditArgs,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct EditArgs {
    /// Print the change instead of the new text
    #[arg(long)]
    pub diff: bool,
    /// Replace the file
    #[arg(long)]
    pub write: bool,
}

#[derive(Args)]
pub struct DiffArgs {
    pub before: PathBuf,
    /// Another configuration, a static Pod or a `ps` line; without it, give `--to`
    #[arg(required_unless_present = "to")]
    pub after: Option<PathBuf>,
    /// The release of the first side
    #[arg(long, value_name = "VERSION")]
    pub from: Option<Version>,
    /// The release of the second side
    #[arg(long, value_name = "VERSION")]
    pub to: Option<Version>,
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
}

#[derive(Args)]
pub struct LinkArgs {
    /// `-` reads standard input
    pub path: PathBuf,
    /// Where the page is hosted
    #[arg(long, value_name = "URL")]
    pub base_url: String,
    /// Leave secrets in the link
    #[arg(long)]
    pub keep_secrets: bool,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct WatchArgs {
    pub path: PathBuf,
    #[command(flatten)]
    pub analysis: AnalysisArgs,
}

#[derive(Args)]
pub struct AnalysisArgs {
    /// Use this version instead of the one that the input names; `1.34` means its newest patch
    #[arg(long, value_name = "VERSION")]
    pub kubernetes_version: Option<Version>,
    /// The machine's address, where the input sets none
    #[arg(long, value_name = "ADDRESS")]
    pub node_ip: Option<IpAddr>,
    /// The machine's host name, where the input sets none
    #[arg(long, value_name = "NAME")]
    pub node_name: Option<String>,
    /// Fill in clusterctl's `${NAME}` or Terraform's `var.NAME`
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// What a fragment is, where the guess is wrong
    #[arg(long = "as", value_name = "FORMAT", value_parser = one_of(ReadAs::ALL, ReadAs::as_str))]
    pub read_as: Option<ReadAs>,
    /// Also show what encrypts this resource, such as `deployments.apps`
    #[arg(long, value_name = "NAME")]
    pub resource: Vec<String>,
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
        for encryption in &mut report.encryption {
            let asked: Vec<_> = self.resource.iter().map(|name| encryption.chain_for(name)).collect();
            encryption.chains.retain(|chain| asked.iter().all(|other| other.resource != chain.resource));
            encryption.chains.splice(..0, asked);
        }
        report
    }

    /// Without results, unless a resource is asked about.
    pub fn check(&self, sources: &[Source]) -> Report {
        if self.resource.is_empty() {
            return check(sources, &self.options());
        }
        let mut report = self.analyze(sources);
        report.commands.clear();
        report
    }

    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.kubernetes_version = self.kubernetes_version;
        options.node_ip = self.node_ip.map(|address| address.to_string());
        options.node_name.clone_from(&self.node_name);
        options.variables = self.set.iter().cloned().collect();
        options.read_as = self.read_as;
        options
    }
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("expected NAME=VALUE")
}

/// Parses one of the core's named enums, and lists its names in the help.
fn one_of<T: Copy + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|one| name(*one)))
        .try_map(move |text| all.iter().copied().find(|one| name(*one) == text).ok_or("no such name"))
}

fn ignorable(name: &str) -> Result<Code, String> {
    let code = name.parse::<Code>().map_err(|error| error.to_string())?;
    code.can_be_ignored()
        .then_some(code)
        .ok_or_else(|| "this code means that text went unchecked, so it can't be ignored".to_owned())
}
