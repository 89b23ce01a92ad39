//! The `kubeargs` command: reads files, calls the core, and prints its report.

mod args;
mod check;
mod diff;
mod edit;
mod error;
mod explain;
mod input;
mod installer_versions;
mod link;
mod lsp;
mod output;
mod parallel;
mod progress;
mod project;
mod releases;
mod repository;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Task};
use check::Mode;
use error::{Error, Result};

/// The YAML parser allocates for every token, so a fast allocator pays off.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    ProblemsFound = 1,
    /// Invalid usage, or a file that can't be read or written.
    Failed = 2,
}

impl Status {
    /// Prints the errors that did not stop the command.
    fn of(has_problems: bool, errors: &[Error]) -> Self {
        errors.iter().for_each(output::print_error);
        match (errors.is_empty(), has_problems) {
            (false, _) => Self::Failed,
            (_, true) => Self::ProblemsFound,
            _ => Self::Clean,
        }
    }
}

fn main() -> ExitCode {
    let status = run(Cli::parse().task).unwrap_or_else(|error| {
        output::print_error(&error);
        Status::Failed
    });
    ExitCode::from(status as u8)
}

fn run(mut task: Task) -> Result<Status> {
    if let Some(analysis) = task.analysis().filter(|analysis| !analysis.no_project_file) {
        analysis.project = project::Project::find(&input::real_folder(".".as_ref()))?;
    }
    match task {
        Task::Check(args) => check::run(&args, Mode::Check),
        Task::Render(args) => check::run(&args, Mode::Render),
        Task::Fix(args) => edit::fix(&args),
        Task::Convert(args) => edit::convert(&args),
        Task::Diff(args) => diff::run(&args),
        Task::Releases(args) => releases::run(&args),
        Task::Link(args) => link::run(&args),
        Task::Watch(args) => watch::run(&args),
        Task::Lsp { .. } => lsp::run(),
        Task::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubeargs", &mut script);
            output::print_bytes(&script)?;
            Ok(Status::Clean)
        }
        Task::Explain { code } => explain::run(code),
    }
}
