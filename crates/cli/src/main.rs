//! The `kubeargs` command: reads files, calls the core, and prints its report.

mod args;
mod check;
mod diff;
mod edit;
mod explain;
mod input;
mod kustomize;
mod link;
mod output;
mod parallel;
mod walk;
mod watch;

use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use args::{Cli, Task};

/// The YAML parser allocates for each token.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    Faults = 1,
    /// A wrong call or an unreadable file.
    Trouble = 2,
}

fn main() -> ExitCode {
    let status = run(Cli::parse().task).unwrap_or_else(|error| {
        output::complain(&error.to_string());
        Status::Trouble
    });
    ExitCode::from(status as u8)
}

fn run(task: Task) -> io::Result<Status> {
    match task {
        Task::Check(args) => check::run(&args, false),
        Task::Render(args) => check::run(&args, true),
        Task::Fix(args) => edit::fix(&args),
        Task::Convert(args) => edit::convert(&args),
        Task::Diff(args) => diff::run(&args),
        Task::Link(args) => link::run(&args),
        Task::Watch(args) => watch::run(&args),
        Task::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kubeargs", &mut script);
            output::print_bytes(&script).map(|_| Status::Clean)
        }
        Task::Explain { code } => explain::run(code),
    }
}
